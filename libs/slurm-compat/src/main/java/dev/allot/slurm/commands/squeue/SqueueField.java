package dev.allot.slurm.commands.squeue;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;
import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One column that squeue can print.
 *
 * @param letter its name after "%", or empty
 * @param name its name in --Format, or empty
 */
public record SqueueField(
    String letter, String name, String heading, BiFunction<Job, Style, String> value) {
  /** How values are written. */
  public record Style(ZoneId zone, boolean convertsUnits, UnixUsers users) {
    String time(com.google.protobuf.Timestamp time) {
      return DateTimes.format(time, zone);
    }

    String memory(long mib) {
      return convertsUnits || mib == 0 ? Memory.format(mib) : mib + "M";
    }
  }

  private static final String UNSET = "(null)";
  private static final String UNKNOWN = "N/A";

  /** Slurm's priority as a fraction is over the highest that it can store. */
  private static final double PRIORITY_SCALE = 4_294_967_295.0;

  private static final List<SqueueField> ALL =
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
          of(
              "c",
              "MinCpus",
              "MIN_CPUS",
              job ->
                  (long) Math.max(1, job.getResources().getCpusPerTask())
                      * Math.max(1, job.getResources().getTasksPerNode())),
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
          new SqueueField("", "tres-alloc", "TRES_ALLOC", SqueueField::resources),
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
              (job, style) -> start(job).map(style::time).orElse(UNKNOWN)),
          new SqueueField("e", "EndTime", "END_TIME", SqueueField::end),
          of("o", "Command", "COMMAND", job -> orUnset(job.getCommand())),
          of(
              "",
              "StdIn",
              "STDIN",
              job -> job.getStdinPath().isEmpty() ? "/dev/null" : job.getStdinPath()),
          of("", "Cluster", "CLUSTER", _ -> ThisCluster.NAME),
          of(
              "",
              "exit_code",
              "EXIT_CODE",
              job -> job.getDetailsWithheld() ? "N/A" : job.getExitCode() << 8 | job.getSignal()),
          of("Z", "WorkDir", "WORK_DIR", Job::getWorkDir),
          of("", "StdOut", "STDOUT", Job::getStdoutPath),
          of(
              "",
              "StdErr",
              "STDERR",
              job -> job.getStderrPath().isEmpty() ? job.getStdoutPath() : job.getStderrPath()),
          of(
              "",
              "RestartCnt",
              "RESTART_COUNT",
              job -> Math.max(0, job.getAttempt() - (job.hasStartTime() ? 1 : 0))),
          of("Q", "PriorityLong", "PRIORITY", SqueueField::priority),
          of(
              "p",
              "Priority",
              "PRIORITY",
              job -> String.format(Locale.ROOT, "%.14f", priority(job) / PRIORITY_SCALE)),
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
              (job, style) -> job.hasEligibleTime() ? style.time(job.getEligibleTime()) : UNKNOWN),
          new SqueueField(
              "",
              "Deadline",
              "DEADLINE",
              (job, style) -> job.hasDeadline() ? style.time(job.getDeadline()) : UNKNOWN),
          // Portals ask for every column. These have the value of a job that does not use the
          // feature.
          unused("w", "WCKey", "WCKEY", UNSET),
          unused("s", "SelectJobInfo", "", ""),
          unused("d", "MinTmpDisk", "MIN_TMP_DISK", "0"),
          unused("O", "Contiguous", "CONTIGUOUS", "0"),
          unused("X", "CoreSpec", "CORE_SPEC", UNKNOWN),
          unused("H", "Sockets", "SOCKETS_PER_NODE", "*"),
          unused("I", "Cores", "CORES_PER_SOCKET", "*"),
          unused("J", "Threads", "THREADS_PER_CORE", "*"),
          unused("z", "SCT", "S:C:T", "*:*:*"),
          ofOwner("U", "UserID", "UID", UnixUsers.Entry::uid),
          ofOwner("g", "GroupName", "GROUP", UnixUsers.Entry::group),
          ofOwner("G", "GroupID", "GROUP", UnixUsers.Entry::gid));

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
              job -> isHeld(job) ? Double.NEGATIVE_INFINITY : JobFacts.priority(job));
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

  private static SqueueField unused(String letter, String name, String heading, String value) {
    return new SqueueField(letter, name, heading, (_, _) -> value);
  }

  private static String orUnset(String text) {
    return text.isEmpty() ? UNSET : text;
  }

  /** As in Slurm, 0 means held and nothing else. */
  private static long priority(Job job) {
    return isHeld(job) ? 0 : Math.max(1, Math.round(JobFacts.priority(job)));
  }

  /** When it started or, while it waits, is expected to. */
  private static Optional<com.google.protobuf.Timestamp> start(Job job) {
    if (job.hasStartTime()) {
      return Optional.of(job.getStartTime());
    }
    if (job.hasPlannedStart()) {
      return Optional.of(job.getPlannedStart().getTime());
    }
    return job.getReason().equals("BeginTime") && job.hasBeginTime()
        ? Optional.of(job.getBeginTime())
        : Optional.empty();
  }

  private static boolean isHeld(Job job) {
    return job.getReason().startsWith("JobHeld");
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
    if (job.hasEndTime()) {
      return style.time(job.getEndTime());
    }
    long span = job.getTimeLimit().getSeconds() + job.getSuspendedTime().getSeconds();
    return start(job)
        .map(
            time ->
                job.hasTimeLimit()
                    ? style.time(time.toBuilder().setSeconds(time.getSeconds() + span).build())
                    : "NONE")
        .orElse(UNKNOWN);
  }

  private static String gpus(Job job, GpuScope scope) {
    GpuRequest gpus = job.getResources().getGpus();
    GpuScope per =
        gpus.getPer() == GpuScope.GPU_SCOPE_UNSPECIFIED ? GpuScope.GPU_SCOPE_NODE : gpus.getPer();
    return gpus.getCount() == 0 || per != scope
        ? UNKNOWN
        : "gres:gpu:" + (gpus.getType().isEmpty() ? "" : gpus.getType() + ":") + gpus.getCount();
  }

  private static String resources(Job job, Style style) {
    long memory = JobFacts.memoryMib(job);
    long gpus = JobFacts.gpus(job);
    return "cpu="
        + JobFacts.cpus(job)
        + (memory == 0 ? "" : ",mem=" + style.memory(memory))
        + ",node="
        + JobFacts.nodes(job)
        + ",billing="
        + JobFacts.cpus(job)
        + (gpus == 0 ? "" : ",gres/gpu=" + gpus);
  }
}
