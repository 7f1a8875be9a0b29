package dev.allot.slurm.json;

import com.google.protobuf.Timestamp;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.JobTres;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.Signals;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A job as squeue, scontrol and slurmrestd's own routes give it. Arrays must be split into rows.
 */
public final class JobJson {
  private JobJson() {}

  public static JsonAnswer answer(List<Job> jobs, UnixUsers users, Instant now) {
    return JsonAnswer.of("jobs", jobs, job -> of(job, users))
        .dated(now, "last_backfill", "last_update");
  }

  /** Only each job's id and state. */
  public static JsonAnswer states(List<Job> jobs) {
    return JsonAnswer.of(
        "jobs",
        jobs,
        job -> new JsonRecord().set("job_id", ArrayRows.id(job)).set("state", state(job)));
  }

  private static JsonRecord of(Job job, UnixUsers users) {
    boolean ofArray = job.hasTask() || job.hasArray();
    JsonRecord json =
        new JsonRecord()
            .set("job_id", Long.parseLong(job.getId()))
            .set("name", job.getName())
            .set("user_name", job.getOwner());
    users
        .find(job.getOwner())
        .ifPresent(
            user ->
                json.set("user_id", Long.parseLong(user.uid()))
                    .set("group_id", Long.parseLong(user.gid()))
                    .set("group_name", user.group()));
    json.set("account", job.getAccount())
        .set("partition", job.getPartition())
        .set("qos", job.getQos())
        .set("resv_name", job.getReservation())
        .set("cluster", ThisCluster.NAME)
        .set("job_state", state(job))
        .set("state_reason", JobFacts.reason(job).split(",", 2)[0])
        .set("state_description", job.getMessage())
        .set("hold", JobFacts.isHeld(job))
        .number("priority", JobFacts.wholePriority(job))
        .set("nice", job.getNice())
        .set("dependency", job.getUnmetDependency())
        .number("array_job_id", ofArray ? Long.parseLong(ArrayRows.arrayId(job)) : 0)
        .number("array_task_id", job.hasTask(), job.getTask().getIndex())
        .number("array_max_tasks", job.getArray().getThrottle())
        .set("array_task_string", job.hasArray() ? ArrayRows.tasks(job) : "")
        .number(
            "het_job_id", job.hasComponent() ? Long.parseLong(job.getComponent().getLeaderId()) : 0)
        .number("het_job_offset", job.getComponent().getOffset())
        .set("het_job_id_set", JobFacts.componentIds(job))
        .set("batch_flag", true)
        .set("flags", List.of())
        .set("requeue", JobFacts.mayBeRequeued(job))
        .set("restart_cnt", JobFacts.restarts(job))
        .set("cron", job.getSchedule())
        .set("comment", job.getComment())
        .set("admin_comment", job.getAdminComment())
        .set("extra", job.getExtra())
        .set("wckey", job.getWckey())
        .set(
            "mail_type",
            GivenOption.items(job.getMailType().toUpperCase(Locale.ROOT)).stream()
                .flatMap(
                    type ->
                        type.equals("ALL")
                            ? Stream.of("BEGIN", "END", "FAIL", "REQUEUE")
                            : Stream.of(type))
                .filter(type -> type.matches("BEGIN|END|FAIL|REQUEUE|ARRAY_TASKS"))
                .toList())
        .set("mail_user", job.getMailUser().isEmpty() ? job.getOwner() : job.getMailUser())
        .set("allocating_node", job.getSubmitHost())
        .set("command", job.getCommand())
        .set("submit_line", job.getSubmitLine())
        .set("current_working_directory", job.getWorkDir());
    if (!job.getDetailsWithheld()) {
      JobStep worst = JobFacts.worstStep(job);
      json.set("exit_code", exitCode(job.getExitCode(), job.getSignal()))
          .set("derived_exit_code", exitCode(worst.getExitCode(), worst.getSignal()));
    }
    streams(json, job, "standard_input", "standard_output", "standard_error");
    times(json, job);
    request(json, job);
    allocation(json, job);
    return json;
  }

  static List<String> state(Job job) {
    return List.of(JobStates.name(job.getState()));
  }

  static JsonRecord exitCode(int code, int signal) {
    return new JsonRecord()
        .set("status", List.of(signal != 0 ? "SIGNALED" : code != 0 ? "ERROR" : "SUCCESS"))
        .number("return_code", signal == 0, code)
        .number("signal.id", signal != 0, signal)
        .set(
            "signal.name", signal > 0 && signal < 32 ? Signals.name(Integer.toString(signal)) : "");
  }

  static void streams(JsonRecord json, Job job, String input, String output, String error) {
    json.set(input, JobFacts.stdin(job))
        .set(output, job.getStdoutPath())
        .set(error, JobFacts.stderr(job))
        .set("stdin_expanded", FilePattern.resolve(JobFacts.stdin(job), job))
        .set("stdout_expanded", FilePattern.resolve(job.getStdoutPath(), job))
        .set("stderr_expanded", FilePattern.resolve(JobFacts.stderr(job), job));
  }

  static long minutes(com.google.protobuf.Duration time) {
    return Math.ceilDiv(time.getSeconds(), 60);
  }

  private static void times(JsonRecord json, Job job) {
    Timestamp never = Timestamp.getDefaultInstance();
    json.time("submit_time", job.getSubmitTime())
        .time("eligible_time", JobFacts.eligible(job).orElse(never))
        .time("accrue_time", job.getEligibleTime())
        .time("start_time", JobFacts.start(job).orElse(never))
        .time("end_time", JobFacts.end(job).orElse(never))
        .time("deadline", job.getDeadline())
        .limit("time_limit", job.hasTimeLimit(), minutes(job.getTimeLimit()))
        .number("time_minimum", minutes(job.getMinTime()));
  }

  private static void request(JsonRecord json, Job job) {
    ResourceRequest asked = job.getResources();
    json.number("cpus", JobFacts.cpus(job))
        .number("node_count", JobFacts.nodes(job))
        .number("max_nodes", asked.getMaxNodes())
        .number("tasks", JobFacts.tasks(job))
        .number("tasks_per_node", asked.getTasksPerNode())
        .number("cpus_per_task", Math.max(1, asked.getCpusPerTask()))
        .number("minimum_cpus_per_node", JobFacts.leastCpusOnNode(job))
        .number("memory_per_cpu", asked.hasMemoryPerCpuMib(), asked.getMemoryPerCpuMib())
        .number("memory_per_node", asked.hasMemoryPerNodeMib(), asked.getMemoryPerNodeMib())
        .set(
            "memory_per_tres",
            asked.hasMemoryPerGpuMib() ? "gres/gpu:" + asked.getMemoryPerGpuMib() : "")
        .set("cpus_per_tres", asked.hasCpusPerGpu() ? "gres/gpu:" + asked.getCpusPerGpu() : "")
        .set("features", asked.getConstraint())
        .set("required_nodes", asked.getNodeList())
        .set("excluded_nodes", asked.getExcludedNodes())
        .set("licenses", Licences.format(asked.getLicencesMap()))
        .set("required_switches", asked.getSwitches())
        .set("maximum_switch_wait_time", asked.getSwitchWait().getSeconds())
        .set("segment_size", asked.getSegment())
        .set("shared", asked.getExclusive() ? List.of("none") : List.of())
        .set("tres_per_job", JobTres.per(GpuScope.GPU_SCOPE_JOB, asked, "gres/"))
        .set("tres_per_node", JobTres.per(GpuScope.GPU_SCOPE_NODE, asked, "gres/"))
        .set("tres_per_task", JobTres.perTask(asked))
        .set("tres_req_str", JobTres.requested(job));
  }

  private static void allocation(JsonRecord json, Job job) {
    List<NodeShare> shares = job.getAllocationList();
    json.set("nodes", JobFacts.nodeList(job))
        .set("scheduled_nodes", JobFacts.plannedNodes(job))
        .set("batch_host", shares.isEmpty() ? "" : shares.getFirst().getNode())
        .set("tres_alloc_str", shares.isEmpty() ? "" : JobTres.held(job, Memory::format))
        .set(
            "gres_detail",
            shares.stream()
                .map(share -> JobTres.detail(share, job.getResources()))
                .filter(detail -> !detail.isEmpty())
                .toList());
    if (!shares.isEmpty()) {
      json.set(
          "job_resources",
          new JsonRecord()
              .set("select_type", List.of("CPU", "MEMORY"))
              .set("cpus", JobFacts.cpus(job))
              .number("threads_per_core", false, 0)
              .set("nodes.count", shares.size())
              .set("nodes.list", JobFacts.nodeList(job))
              .set("nodes.whole", job.getResources().getExclusive())
              .set(
                  "nodes.allocation",
                  IntStream.range(0, shares.size())
                      .mapToObj(
                          index ->
                              new JsonRecord()
                                  .set("index", index)
                                  .set("name", shares.get(index).getNode())
                                  .set("cpus.count", shares.get(index).getResources().getCpus())
                                  .set(
                                      "memory.allocated",
                                      shares.get(index).getResources().getMemoryMib())
                                  .set("sockets", List.of()))
                      .toList()));
    }
  }
}
