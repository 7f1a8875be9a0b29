package dev.allot.slurm.commands.squeue;

import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;
import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.JobTres;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeFormat;
import dev.allot.slurm.values.TimeSpans;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One column that squeue can print.
 *
 * @param letter its name after "%", or empty
 * @param name its name in --Format, or empty
 */
public record SqueueField(
    String letter, String name, String heading, BiFunction<Job, Style, String> value) {
  /** How values are written. */
  public record Style(
      TimeFormat times, boolean convertsUnits, boolean expandsPatterns, UnixUsers users) {
    String path(String pattern, Job job) {
      // Slurm shows a pattern that the user gave as it is, and the default one filled in.
      return expandsPatterns || pattern.matches("slurm-%(j|A_%a)\\.out")
          ? FilePattern.resolve(pattern, job)
          : pattern;
    }

    String time(com.google.protobuf.Timestamp time) {
      return times.format(time);
    }

    String memory(long mib) {
      return convertsUnits || mib == 0 ? Memory.format(mib) : mib + "M";
    }
  }

  private static final String UNSET = "(null)";
  private static final String UNKNOWN = "N/A";

  /** Slurm's priority as a fraction is over the highest that it can store. */
  private static final double PRIORITY_SCALE = 4_294_967_295.0;

  private static final List<SqueueField> USED =
      List.of(
          of("i", "JobArrayID", "JOBID", ArrayRows::id),
          of("A", "JobID", "JOBID", Job::getId),
          of("F", "ArrayJobID", "ARRAY_JOB_ID", ArrayRows::arrayId),
          of(
              "K",
              "ArrayTaskID",
              "ARRAY_TASK_ID",
              job -> job.hasTask() || job.hasArray() ? ArrayRows.tasks(job) : UNKNOWN),
          of("j", "Name", "NAME", Job::getName),
          of("u", "UserName", "USER", Job::getOwner),
          of("a", "Account", "ACCOUNT", Job::getAccount),
          of("P", "Partition", "PARTITION", Job::getPartition),
          of("k", "Comment", "COMMENT", job -> orUnset(job.getComment())),
          of("t", "StateCompact", "ST", job -> JobStates.code(job.getState())),
          of("T", "State", "STATE", job -> JobStates.name(job.getState())),
          // One word, because tools split rows at blanks.
          of("r", "Reason", "REASON", job -> JobFacts.reason(job).split(",", 2)[0]),
          of("R", "ReasonList", "NODELIST(REASON)", SqueueField::nodesOrReason),
          of("N", "NodeList", "NODELIST", JobFacts::nodeList),
          of(
              "B",
              "BatchHost",
              "EXEC_HOST",
              job -> job.getAllocationCount() == 0 ? "n/a" : job.getAllocation(0).getNode()),
          of("D", "NumNodes", "NODES", JobFacts::nodes),
          of("C", "NumCPUs", "CPUS", JobFacts::cpus),
          of("", "NumTasks", "TASKS", JobFacts::tasks),
          of(
              "",
              "cpus-per-task",
              "CPUS_PER_TASK",
              job -> Math.max(1, job.getResources().getCpusPerTask())),
          of("c", "MinCpus", "MIN_CPUS", JobFacts::leastCpusOnNode),
          new SqueueField(
              "m",
              "MinMemory",
              "MIN_MEMORY",
              (job, style) ->
                  style.memory(
                      job.getResources().getMemoryPerNodeMib()
                          + job.getResources().getMemoryPerCpuMib())),
          of("b", "tres-per-node", "TRES_PER_NODE", job -> gpus(job, GpuScope.GPU_SCOPE_NODE)),
          of("", "tres-per-task", "TRES_PER_TASK", job -> gpus(job, GpuScope.GPU_SCOPE_TASK)),
          of("", "tres-per-job", "TRES_PER_JOB", job -> gpus(job, GpuScope.GPU_SCOPE_JOB)),
          new SqueueField(
              "", "tres-alloc", "TRES_ALLOC", (job, style) -> JobTres.held(job, style::memory)),
          of(
              "h",
              "OverSubscribe",
              "OVER_SUBSCRIBE",
              job -> job.getResources().getExclusive() ? "NO" : "OK"),
          of("M", "TimeUsed", "TIME", job -> TimeSpans.compact(job.getRunTime().getSeconds())),
          of("l", "TimeLimit", "TIME_LIMIT", job -> remaining(job, 0)),
          of("L", "TimeLeft", "TIME_LEFT", job -> remaining(job, job.getRunTime().getSeconds())),
          new SqueueField(
              "V", "SubmitTime", "SUBMIT_TIME", (job, style) -> style.time(job.getSubmitTime())),
          new SqueueField(
              "S",
              "StartTime",
              "START_TIME",
              (job, style) -> JobFacts.start(job).map(style::time).orElse(UNKNOWN)),
          new SqueueField("e", "EndTime", "END_TIME", SqueueField::end),
          of("o", "Command", "COMMAND", job -> orUnset(job.getCommand())),
          new SqueueField(
              "", "StdIn", "STDIN", (job, style) -> style.path(JobFacts.stdin(job), job)),
          of("", "Cluster", "CLUSTER", _ -> ThisCluster.NAME),
          of(
              "",
              "exit_code",
              "EXIT_CODE",
              job -> job.getDetailsWithheld() ? "N/A" : job.getExitCode() << 8 | job.getSignal()),
          of("Z", "WorkDir", "WORK_DIR", Job::getWorkDir),
          new SqueueField(
              "", "StdOut", "STDOUT", (job, style) -> style.path(job.getStdoutPath(), job)),
          new SqueueField(
              "", "StdErr", "STDERR", (job, style) -> style.path(JobFacts.stderr(job), job)),
          of("", "RestartCnt", "RESTART_COUNT", JobFacts::restarts),
          of("Q", "PriorityLong", "PRIORITY", JobFacts::wholePriority),
          of(
              "p",
              "Priority",
              "PRIORITY",
              job ->
                  String.format(
                      Locale.ROOT, "%.14f", JobFacts.wholePriority(job) / PRIORITY_SCALE)),
          of("q", "QOS", "QOS", job -> orUnset(job.getQos())),
          of("E", "Dependency", "DEPENDENCY", job -> orUnset(job.getUnmetDependency())),
          of("f", "Feature", "FEATURES", job -> orUnset(job.getResources().getConstraint())),
          of(
              "W",
              "Licenses",
              "LICENSES",
              job -> orUnset(Licences.format(job.getResources().getLicencesMap()))),
          of("v", "Reservation", "RESERVATION", job -> orUnset(job.getReservation())),
          of("Y", "SchedNodes", "SCHEDNODES", job -> orUnset(JobFacts.plannedNodes(job))),
          of("n", "ReqNodes", "REQ_NODES", job -> job.getResources().getNodeList()),
          of("x", "ExcNodes", "EXC_NODES", job -> job.getResources().getExcludedNodes()),
          of("y", "Nice", "NICE", Job::getNice),
          of(
              "",
              "MaxNodes",
              "MAX_NODES",
              job -> Math.max(JobFacts.nodes(job), job.getResources().getMaxNodes())),
          new SqueueField(
              "",
              "EligibleTime",
              "ELIGIBLE_TIME",
              (job, style) -> JobFacts.eligible(job).map(style::time).orElse(UNKNOWN)),
          new SqueueField(
              "",
              "Deadline",
              "DEADLINE",
              (job, style) -> job.hasDeadline() ? style.time(job.getDeadline()) : UNKNOWN),
          new SqueueField(
              "",
              "AccrueTime",
              "ACCRUE_TIME",
              (job, style) -> job.hasEligibleTime() ? style.time(job.getEligibleTime()) : UNKNOWN),
          new SqueueField(
              "",
              "PendingTime",
              "PENDING_TIME",
              (job, style) ->
                  Long.toString(
                      Math.max(
                          0,
                          (job.hasStartTime()
                                  ? job.getStartTime().getSeconds()
                                  : job.hasEndTime()
                                      ? job.getEndTime().getSeconds()
                                      : style.times().now().toEpochSecond())
                              - job.getSubmitTime().getSeconds()))),
          of("w", "WCKey", "WCKEY", job -> orUnset(job.getWckey())),
          of("", "admin_comment", "ADMIN_COMMENT", job -> orUnset(job.getAdminComment())),
          of("", "AllocNodes", "ALLOC_NODES", job -> orUnset(job.getSubmitHost())),
          of(
              "",
              "cpus-per-tres",
              "CPUS_PER_TRES",
              job ->
                  job.getResources().hasCpusPerGpu()
                      ? "gres:gpu:" + job.getResources().getCpusPerGpu()
                      : UNKNOWN),
          of(
              "",
              "mem-per-tres",
              "MEM_PER_TRES",
              job ->
                  job.getResources().hasMemoryPerGpuMib()
                      ? "gres:gpu:" + job.getResources().getMemoryPerGpuMib()
                      : UNKNOWN),
          of(
              "",
              "DerivedEC",
              "DERIVED_EC",
              job ->
                  JobFacts.worstStep(job).getExitCode() << 8 | JobFacts.worstStep(job).getSignal()),
          of("", "MaxCPUs", "MAX_CPUS", JobFacts::cpus),
          of("", "MinTime", "TIME_MIN", job -> TimeSpans.compact(job.getMinTime().getSeconds())),
          of("", "NTPerNode", "NTASKS_PER_NODE", job -> job.getResources().getTasksPerNode()),
          of("", "ReqSwitch", "REQ_SWITCH", job -> job.getResources().getSwitches()),
          of(
              "",
              "Wait4Switch",
              "WAIT4SWITCH",
              job -> TimeSpans.compact(job.getResources().getSwitchWait().getSeconds())),
          of("", "Requeue", "REQUEUE", job -> JobFacts.mayBeRequeued(job) ? 1 : 0),
          of("", "SegmentSize", "SEGMENT_SIZE", job -> job.getResources().getSegment()),
          of("", "CronJob", "CRON_JOB", job -> job.getSchedule().isEmpty() ? "No" : "Yes"),
          of(
              "",
              "HetJobID",
              "HET_JOB_ID",
              job -> job.hasComponent() ? job.getComponent().getLeaderId() : "N/A"),
          of(
              "",
              "HetJobIDSet",
              "HET_JOB_ID_SET",
              job -> job.hasComponent() ? JobFacts.componentIds(job) : "N/A"),
          of(
              "",
              "HetJobOffset",
              "HET_JOB_OFFSET",
              job -> job.hasComponent() ? job.getComponent().getOffset() : "N/A"),
          of("", "StepID", "STEPID", ArrayRows::id),
          of("", "StepName", "NAME", Job::getName),
          of("", "StepState", "STATE", job -> JobStates.name(job.getState())),
          of("", "Nodes", "NODELIST", JobFacts::nodeList),
          ofOwner("U", "UserID", "UID", UnixUsers.Entry::uid),
          ofOwner("g", "GroupName", "GROUP", UnixUsers.Entry::group),
          ofOwner("G", "GroupID", "GROUP", UnixUsers.Entry::gid));

  private static final List<SqueueField> ALL =
      Stream.concat(USED.stream(), UnusedSqueueFields.all()).toList();

  /** The value of the field with this letter or name. */
  public static String text(String key, Job job, Style style) {
    return (key.length() == 1 ? byLetter(key) : byName(key)).orElseThrow().value.apply(job, style);
  }

  private static SqueueField ofOwner(
      String letter, String name, String heading, Function<UnixUsers.Entry, String> part) {
    return new SqueueField(
        letter, name, heading, (job, style) -> style.users().part(job.getOwner(), part, UNKNOWN));
  }

  static Optional<SqueueField> byLetter(String letter) {
    return ALL.stream()
        .filter(field -> !letter.isEmpty() && field.letter.equals(letter))
        .findFirst();
  }

  static Optional<SqueueField> byName(String name) {
    return ALL.stream().filter(field -> field.name.equalsIgnoreCase(name)).findFirst();
  }

  /** The fields of "%all". */
  static List<SqueueField> lettered() {
    return ALL.stream()
        .filter(field -> !field.letter.isEmpty())
        .sorted(
            Comparator.comparing(
                    (SqueueField field) -> Character.isUpperCase(field.letter.charAt(0)))
                .thenComparing(SqueueField::letter))
        .toList();
  }

  static String help() {
    return ALL.stream()
        .map(
            field ->
                "  %-3s %s\n"
                    .formatted(field.letter.isEmpty() ? "" : "%" + field.letter, field.name))
        .collect(Collectors.joining());
  }

  /** Slurm lets these run past their column, where it cuts any other value. */
  boolean isLengthOfTime() {
    return letter.equals("M") || letter.equals("l") || letter.equals("L");
  }

  /** Amounts sort by size, and everything else by its text, with numbers in it by value. */
  SqueueOrder.Key order(Style style) {
    return switch (letter) {
      case "i", "F" -> SqueueOrder.byId();
      case "p", "Q" ->
          SqueueOrder.byAmount(
              job -> JobFacts.isHeld(job) ? Double.NEGATIVE_INFINITY : JobFacts.priority(job));
      case "y" -> SqueueOrder.byAmount(Job::getNice);
      case "A" -> SqueueOrder.byAmount(job -> (double) Long.parseLong(job.getId()));
      case "M" -> SqueueOrder.byAmount(job -> (double) job.getRunTime().getSeconds());
      case "l" -> SqueueOrder.byAmount(job -> (double) limitSeconds(job));
      case "L" ->
          SqueueOrder.byAmount(
              job -> (double) limitSeconds(job) - (double) job.getRunTime().getSeconds());
      case "m" ->
          SqueueOrder.byAmount(
              job ->
                  (double)
                      (job.getResources().getMemoryPerNodeMib()
                          + job.getResources().getMemoryPerCpuMib()));
      case "C" -> SqueueOrder.byAmount(job -> (double) JobFacts.cpus(job));
      case "D" -> SqueueOrder.byAmount(job -> (double) JobFacts.nodes(job));
      case "N", "B", "R", "c", "K" ->
          SqueueOrder.byText(job -> value.apply(job, style), HostList.ORDER);
      default -> SqueueOrder.byText(job -> value.apply(job, style), Comparator.naturalOrder());
    };
  }

  static String unknown(String name) {
    return "Invalid job format specification: "
        + Printable.line(name)
        + "; --helpformat lists the fields";
  }

  private static SqueueField of(
      String letter, String name, String heading, Function<Job, Object> value) {
    return new SqueueField(letter, name, heading, (job, _) -> value.apply(job).toString());
  }

  private static String orUnset(String text) {
    return text.isEmpty() ? UNSET : text;
  }

  private static long limitSeconds(Job job) {
    return job.hasTimeLimit() ? job.getTimeLimit().getSeconds() : Long.MAX_VALUE;
  }

  private static String nodesOrReason(Job job) {
    return switch (job.getState()) {
      case JOB_STATE_PENDING,
          JOB_STATE_FAILED,
          JOB_STATE_TIMEOUT,
          JOB_STATE_OUT_OF_MEMORY,
          JOB_STATE_DEADLINE ->
          "(" + JobFacts.reason(job) + ")";
      default -> JobFacts.nodeList(job);
    };
  }

  private static String remaining(Job job, long usedSeconds) {
    return job.hasTimeLimit()
        ? TimeSpans.compact(Math.max(0, job.getTimeLimit().getSeconds() - usedSeconds))
        : "UNLIMITED";
  }

  private static String end(Job job, Style style) {
    return JobFacts.end(job)
        .map(style::time)
        .orElse(JobFacts.start(job).isPresent() ? "NONE" : UNKNOWN);
  }

  private static String gpus(Job job, GpuScope scope) {
    String list = JobTres.per(scope, job.getResources(), "gres:");
    return list.isEmpty() ? UNKNOWN : list;
  }
}
