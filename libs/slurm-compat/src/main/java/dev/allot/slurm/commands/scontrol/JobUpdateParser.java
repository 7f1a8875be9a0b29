package dev.allot.slurm.commands.scontrol;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.submit.sbatch.GpuOptions;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.NodeRange;
import dev.allot.slurm.values.SwitchSpec;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the words of "scontrol update" into the changes to a job. */
public final class JobUpdateParser {
  private JobUpdateParser() {}

  /** The supplier gives the job as it is, and is asked only where a new value depends on it. */
  public static Job job(String id, Assignments words, Supplier<Job> present, ZonedDateTime now) {
    Job.Builder job = Job.newBuilder().setId(id);
    ResourceRequest.Builder asked = job.getResourcesBuilder();
    Consumer<String> begin =
        text -> job.setBeginTime(DateTimes.timestamp(DateTimes.parseAhead(text, now)));
    words
        .set("TimeL|imit", "time_limit", text -> limit(text, present).ifPresent(job::setTimeLimit))
        .set(
            "TimeLimit+",
            "time_limit",
            text -> limit("+" + text, present).ifPresent(job::setTimeLimit))
        .set(
            "TimeLimit-",
            "time_limit",
            text -> limit("-" + text, present).ifPresent(job::setTimeLimit))
        .set(
            "TimeM|in",
            "min_time",
            text -> job.setMinTime(TimeSpans.message(TimeSpans.parseLimit(text))))
        .set("JobN|ame", "name", job::setName)
        .set("Na|me", "name", job::setName)
        .set("Com|ment", "comment", job::setComment)
        .set("Pa|rtition", "partition", job::setPartition)
        .set("Acc|ount", "account", job::setAccount)
        .set("Q|OS", "qos", job::setQos)
        .set("Res|ervationName", "reservation", job::setReservation)
        .set("Dep|endency", "dependency", job::setDependency)
        .set(
            "Ni|ce",
            "nice",
            text ->
                job.setNice(
                    text.startsWith("-")
                        ? -Counts.parse(text.substring(1), 0)
                        : Counts.parse(text, 0)))
        .set("St|artTime", "begin_time", begin)
        .set("El|igibleTime", "begin_time", begin)
        .set(
            "Dea|dline",
            "deadline",
            text -> job.setDeadline(DateTimes.timestamp(DateTimes.parseAhead(text, now))))
        .set(
            "ArrayTaskT|hrottle",
            "array.throttle",
            text -> job.getArrayBuilder().setThrottle(Counts.parse(text, 0)))
        .set(
            "NumN|odes",
            "resources.nodes resources.max_nodes",
            text -> NodeRange.parse(text).setOn(asked))
        .set("NumT|asks", "resources.tasks", text -> asked.setTasks(Counts.parse(text, 1)))
        .set(
            "Ta|sksPerNode",
            "resources.tasks_per_node",
            text -> asked.setTasksPerNode(Counts.parse(text, 1)))
        .set(
            "CPUsPerT|ask",
            "resources.cpus_per_task",
            text -> asked.setCpusPerTask(Counts.parse(text, 1)))
        .set(
            "MinMemoryN|ode",
            "resources.memory_per_node_mib",
            text -> asked.setMemoryPerNodeMib(Memory.parseMib(text)))
        .set(
            "MinMemoryC|PU",
            "resources.memory_per_cpu_mib",
            text -> asked.setMemoryPerCpuMib(Memory.parseMib(text)))
        .set("F|eatures", "resources.constraint", unlessEmpty(asked::setConstraint))
        .set("ReqNodeL|ist", "resources.node_list", unlessEmpty(asked::setNodeList))
        .set("Exc|NodeList", "resources.excluded_nodes", unlessEmpty(asked::setExcludedNodes))
        .set(
            "L|icenses",
            "resources.licences",
            unlessEmpty(text -> asked.putAllLicences(Licences.parse(text))))
        .set(
            "En|dTime",
            "time_limit",
            text -> job.setTimeLimit(until(DateTimes.parseAhead(text, now), present.get())))
        .set(
            "ReqNodes",
            "resources.nodes resources.max_nodes",
            text -> NodeRange.parse(text).setOn(asked))
        .set("ReqP|rocs", "resources.tasks", text -> asked.setTasks(Counts.parse(text, 1)))
        .set(
            "NumC|PUs",
            "resources.tasks resources.min_cpus_per_node",
            text -> cpus(Counts.parse(text.split("-", 2)[0], 1), present.get(), asked))
        .set(
            "MinCP|UsNode",
            "resources.min_cpus_per_node",
            text -> asked.setMinCpusPerNode(Counts.parse(text, 1)))
        .set("Gr|es", "resources.gpus resources.generic_resources", text -> gres(text, asked))
        .set("TresPerNode", "resources.gpus resources.generic_resources", text -> gres(text, asked))
        .set(
            "Ov|erSubscribe",
            "resources.exclusive",
            text -> asked.setExclusive(UpdateParser.choice(text, "NO", "YES")))
        .set(
            "Sh|ared",
            "resources.exclusive",
            text -> asked.setExclusive(UpdateParser.choice(text, "NO", "YES")))
        .set(
            "Sw|itches",
            "resources.switches resources.switch_wait",
            text -> SwitchSpec.parse(text).setOn(asked))
        .set(
            "wait-|for-switch",
            "resources.switch_wait",
            text ->
                asked.setSwitchWait(TimeSpans.message(Duration.ofSeconds(Counts.parse(text, 0)))))
        .set("Requ|eue", "requeue", text -> job.setRequeue(UpdateParser.choice(text, "1", "0")))
        .set("MailT|ype", "mail_type", job::setMailType)
        .set("MailU|ser", "mail_user", job::setMailUser)
        .set("StdO|ut", "stdout_path", job::setStdoutPath)
        .set("StdE|rr", "stderr_path", job::setStderrPath)
        .set("StdI|n", "stdin_path", job::setStdinPath)
        .set("Wo|rkDir", "work_dir", job::setWorkDir)
        .set("WC|Key", "wckey", job::setWckey)
        .set("Ext|ra", "extra", job::setExtra)
        .set("Ad|minComment", "admin_comment", job::setAdminComment)
        .set(
            "AdminComment+",
            "admin_comment",
            text ->
                job.setAdminComment(
                    Stream.of(present.get().getAdminComment(), text)
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(","))))
        .ignore(
            "CPUs are counted, whatever their sockets, cores and threads",
            "ReqC|ores",
            "ReqS|ockets",
            "ReqT|hreads")
        .ignore("a job sets no CPUs aside for the system", "CoreS|pec", "Th|readSpec")
        .ignore("nodes are chosen by the cluster's topology", "Cont|iguous")
        .ignore("local disk is not counted", "MinT|mpDiskNode")
        .ignore("nodes are not rebooted for jobs", "Del|ayBoot")
        .ignore("only Features chooses nodes by feature", "Pre|fer");
    return job.build();
  }

  private static Optional<com.google.protobuf.Duration> limit(String text, Supplier<Job> present) {
    if (text.equals("-1") || !text.matches("[-+].*")) {
      return UpdateParser.limit(text);
    }
    Job job = present.get();
    long change = TimeSpans.parseLimit(text.substring(1)).toSeconds();
    long seconds = job.getTimeLimit().getSeconds() + (text.startsWith("+") ? change : -change);
    if (!job.hasTimeLimit() || seconds <= 0) {
      throw new SyntaxException(
          "Invalid TimeLimit value: the job has no limit, or would have no time left; give the limit itself");
    }
    return Optional.of(TimeSpans.message(Duration.ofSeconds(seconds)));
  }

  private static Consumer<String> unlessEmpty(Consumer<String> setter) {
    return text -> Optional.of(text).filter(given -> !given.isEmpty()).ifPresent(setter);
  }

  /**
   * Slurm counts CPUs for the whole job. They become tasks if the job has several, and otherwise a
   * least count for each node.
   */
  private static void cpus(int wanted, Job present, ResourceRequest.Builder asked) {
    int each =
        Math.max(
            1,
            asked.hasCpusPerTask()
                ? asked.getCpusPerTask()
                : present.getResources().getCpusPerTask());
    long tasks = asked.hasTasks() ? asked.getTasks() : JobFacts.tasks(present);
    long nodes = asked.hasNodes() ? asked.getNodes() : JobFacts.nodes(present);
    if (!asked.hasTasks() && present.getResources().hasTasks()) {
      asked.setTasks(present.getResources().getTasks());
    }
    if (wanted == tasks * each) {
      return;
    }
    if (wanted % each == 0
        && wanted / each >= nodes
        && !present.getResources().hasTasksPerNode()
        && (tasks > nodes || wanted < tasks * each)) {
      asked.setTasks(wanted / each);
    } else if (wanted > tasks * each && wanted % nodes == 0) {
      asked.setMinCpusPerNode((int) (wanted / nodes));
    } else {
      throw new SyntaxException(
          "NumCPUs="
              + wanted
              + " does not go with the job's tasks and nodes; set NumTasks, CPUsPerTask or NumNodes");
    }
  }

  private static void gres(String text, ResourceRequest.Builder asked) {
    GivenOption option =
        SbatchOptions.TABLE
            .parse(Argument.ofCommandLine(List.of("--gres=" + text)))
            .options()
            .getFirst();
    asked.setGpus(GpuOptions.parse(option)).putAllGenericResources(GpuOptions.generic(option));
  }

  private static com.google.protobuf.Duration until(ZonedDateTime end, Job present) {
    long seconds =
        end.toEpochSecond()
            - present.getStartTime().getSeconds()
            - present.getSuspendedTime().getSeconds();
    if (!present.hasStartTime() || seconds <= 0) {
      throw new SyntaxException(
          "Invalid EndTime value: the job has not started by then; give a TimeLimit");
    }
    return TimeSpans.message(Duration.ofMinutes(Math.ceilDiv(seconds, 60)));
  }
}
