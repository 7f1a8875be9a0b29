package dev.allot.slurm.json;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.JobSteps;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Licences;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A job and its steps as sacct and slurmrestd's routes under /slurmdb give them. */
public final class AccountingJson {
  private AccountingJson() {}

  public static JsonAnswer answer(List<Job> jobs, boolean withSteps, UnixUsers users) {
    return JsonAnswer.of("jobs", jobs, job -> of(job, withSteps, users));
  }

  private static JsonRecord of(Job job, boolean withSteps, UnixUsers users) {
    ResourceRequest asked = job.getResources();
    boolean ran = job.getAllocationCount() > 0;
    JsonRecord json =
        new JsonRecord()
            .set("job_id", Long.parseLong(job.getId()))
            .set("name", job.getName())
            .set("user", job.getOwner())
            .set("group", users.part(job.getOwner(), UnixUsers.Entry::group, ""))
            .set("account", job.getAccount())
            .set("partition", job.getPartition())
            .set("qos", job.getQos())
            .set("cluster", ThisCluster.NAME)
            .set("reservation.name", job.getReservation())
            .set("association.account", job.getAccount())
            .set("association.cluster", ThisCluster.NAME)
            .set("association.partition", "")
            .set("association.user", job.getOwner())
            .set("state.current", JobJson.state(job))
            .set("state.reason", JobFacts.reason(job).split(",", 2)[0])
            .set("hold", JobFacts.isHeld(job))
            .number("priority", JobFacts.wholePriority(job))
            .set("kill_request_user", job.getCancelledBy())
            .set("restart_cnt", JobFacts.restarts(job))
            .set("flags", List.of())
            .set(
                "array.job_id",
                job.hasTask() || job.hasArray() ? Long.parseLong(ArrayRows.arrayId(job)) : 0)
            .number("array.task_id", job.hasTask(), job.getTask().getIndex())
            .set("array.task", job.getArray().getWaiting())
            .set("array.limits.max.running.tasks", job.getArray().getThrottle())
            .set(
                "het.job_id",
                job.hasComponent() ? Long.parseLong(job.getComponent().getLeaderId()) : 0)
            .number("het.job_offset", job.hasComponent(), job.getComponent().getOffset())
            .set("comment.job", job.getComment())
            .set("comment.administrator", job.getAdminComment())
            .set("comment.system", "")
            .set("extra", job.getExtra())
            .set("wckey.wckey", job.getWckey())
            .set("wckey.flags", List.of())
            .set("constraints", asked.getConstraint())
            .set("licenses", Licences.format(asked.getLicencesMap()))
            .set("segment_size", asked.getSegment())
            .set("submit_line", job.getSubmitLine())
            .set("working_directory", job.getWorkDir())
            .set("nodes", ran ? JobFacts.nodeList(job) : "None assigned")
            .set("allocation_nodes", job.getAllocationCount())
            .set("required.CPUs", JobFacts.requestedCpus(job))
            .number(
                "required.memory_per_cpu", asked.hasMemoryPerCpuMib(), asked.getMemoryPerCpuMib())
            .number(
                "required.memory_per_node",
                asked.hasMemoryPerNodeMib(),
                asked.getMemoryPerNodeMib())
            .set(
                "tres.requested",
                tres(
                    JobFacts.requestedCpus(job),
                    JobFacts.requestedMemoryMib(job),
                    JobFacts.nodes(job),
                    JobFacts.requestedGpus(job)))
            .set(
                "tres.allocated",
                ran
                    ? tres(
                        JobFacts.cpus(job),
                        JobFacts.memoryMib(job),
                        JobFacts.nodes(job),
                        JobFacts.gpus(job))
                    : List.of())
            .set("time.submission", job.getSubmitTime().getSeconds())
            .set("time.eligible", job.getEligibleTime().getSeconds())
            .set("time.start", job.getStartTime().getSeconds())
            .set("time.end", job.getEndTime().getSeconds())
            .set("time.elapsed", job.getRunTime().getSeconds())
            .set("time.suspended", job.getSuspendedTime().getSeconds())
            .limit("time.limit", job.hasTimeLimit(), JobJson.minutes(job.getTimeLimit()))
            .number(
                "time.planned",
                job.hasEligibleTime() && job.hasStartTime(),
                Math.max(0, job.getStartTime().getSeconds() - job.getEligibleTime().getSeconds()));
    JobJson.streams(json, job, "stdin", "stdout", "stderr");
    if (job.getDetailsWithheld()) {
      return json.set("steps", List.of());
    }
    JobStep worst = JobFacts.worstStep(job);
    json.set("exit_code", JobJson.exitCode(job.getExitCode(), job.getSignal()))
        .set("derived_exit_code", JobJson.exitCode(worst.getExitCode(), worst.getSignal()));
    return cpuTimes(json, job.getConsumption())
        .set(
            "steps",
            withSteps && ran
                ? Stream.concat(
                        Stream.of(script(job)),
                        job.getStepsList().stream().map(step -> step(job, step)))
                    .toList()
                : List.of());
  }

  private static JsonRecord script(Job job) {
    NodeShare first = job.getAllocation(0);
    Quantities held = first.getResources();
    JsonRecord step =
        step(job, "batch", "batch", first.getNode(), 1)
            .set("state", job.hasSignal() ? List.of("CANCELLED") : JobJson.state(job))
            .set("exit_code", JobJson.exitCode(job.getExitCode(), job.getSignal()))
            .time("time.start", job.getStartTime())
            .time("time.end", job.getEndTime())
            .set("time.elapsed", job.getRunTime().getSeconds())
            .set("tres.allocated", tres(held.getCpus(), held.getMemoryMib(), 1, held.getGpus()))
            // Slurm files what a step has used under "requested", and its memory there in bytes.
            .set(
                "tres.requested.max",
                job.hasConsumption()
                    ? List.of(tres("mem", "", 2, job.getConsumption().getPeakMemoryBytes()))
                    : List.of());
    return cpuTimes(step, JobSteps.ofScript(job));
  }

  private static JsonRecord step(Job job, JobStep step) {
    JsonRecord json =
        step(
                job,
                Integer.toString(step.getNumber()),
                step.getName(),
                step.getNodeList(),
                step.getTasks())
            .set("state", List.of(JobStates.name(step.getState())))
            .set("exit_code", JobJson.exitCode(step.getExitCode(), step.getSignal()))
            .time("time.start", step.getStartTime())
            .time("time.end", step.getEndTime())
            .set(
                "time.elapsed",
                Math.max(0, step.getEndTime().getSeconds() - step.getStartTime().getSeconds()))
            .set(
                "tres.allocated",
                tres(step.getCpus(), step.getMemoryMib(), step.getNodes(), step.getGpus()));
    return step.hasConsumption()
        ? cpuTimes(json, step.getConsumption())
            .set("tres.requested.max", List.of(tres("mem", "", 2, step.getTaskPeakMemoryBytes())))
        : json;
  }

  private static JsonRecord step(Job job, String id, String name, String nodeList, int tasks) {
    List<String> nodes = HostList.expand(nodeList);
    return new JsonRecord()
        .set("step.id", job.getId() + "." + id)
        .set("step.name", name)
        .set("nodes.count", nodes.size())
        .set("nodes.range", nodeList)
        .set("nodes.list", nodes)
        .set("tasks.count", tasks);
  }

  private static JsonRecord cpuTimes(JsonRecord json, Consumption used) {
    long user = Durations.toMicros(used.getUserCpuTime());
    long system = Durations.toMicros(used.getSystemCpuTime());
    new TreeMap<>(Map.of("user", user, "system", system, "total", user + system))
        .forEach(
            (name, micros) ->
                json.set("time." + name + ".seconds", micros / 1_000_000)
                    .set("time." + name + ".microseconds", micros % 1_000_000));
    return json;
  }

  /** The ids are those that Slurm gives these kinds. */
  private static List<JsonRecord> tres(long cpus, long mib, long nodes, long gpus) {
    List<JsonRecord> all =
        new ArrayList<>(List.of(tres("cpu", "", 1, cpus), tres("node", "", 4, nodes)));
    if (mib > 0) {
      all.add(1, tres("mem", "", 2, mib));
    }
    if (gpus > 0) {
      all.add(tres("gres", "gpu", 1001, gpus));
    }
    return all;
  }

  private static JsonRecord tres(String type, String name, int id, long count) {
    return new JsonRecord().set("type", type).set("name", name).set("id", id).set("count", count);
  }
}
