package dev.allot.slurm.squeue;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.hosts.HostList;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.States;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.Moments;
import dev.allot.slurm.values.Times;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One column that squeue can print.
 *
 * @param letter its name after "%", or empty
 * @param name its name in --Format, or empty
 */
record QueueField(
    String letter, String name, String heading, BiFunction<Job, Style, String> value) {
  /** How values are written. */
  record Style(ZoneId zone, boolean convertsUnits) {
    String time(com.google.protobuf.Timestamp time) {
      return Moments.format(time, zone);
    }

    String memory(long mib) {
      return convertsUnits || mib == 0 ? Memory.format(mib) : mib + "M";
    }
  }

  private static final String UNSET = "(null)";
  private static final String UNKNOWN = "N/A";

  private static final List<QueueField> ALL =
      List.of(
          of("i", "JobArrayID", "JOBID", Job::getId),
          of("A", "JobID", "JOBID", Job::getId),
          of("F", "ArrayJobID", "ARRAY_JOB_ID", Job::getId),
          of("j", "Name", "NAME", Job::getName),
          of("u", "UserName", "USER", Job::getOwner),
          of("a", "Account", "ACCOUNT", Job::getAccount),
          of("P", "Partition", "PARTITION", Job::getPartition),
          of(
              "k",
              "Comment",
              "COMMENT",
              job -> job.getComment().isEmpty() ? UNSET : job.getComment()),
          of("t", "StateCompact", "ST", job -> States.code(job.getState())),
          of("T", "State", "STATE", job -> States.name(job.getState())),
          of("r", "Reason", "REASON", JobFacts::reason),
          of("R", "ReasonList", "NODELIST(REASON)", QueueField::nodesOrReason),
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
          new QueueField(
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
          new QueueField("", "tres-alloc", "TRES_ALLOC", QueueField::resources),
          of(
              "h",
              "OverSubscribe",
              "OVER_SUBSCRIBE",
              job -> job.getResources().getExclusive() ? "NO" : "OK"),
          of("M", "TimeUsed", "TIME", job -> Times.compact(job.getRunTime().getSeconds())),
          of("l", "TimeLimit", "TIME_LIMIT", job -> remaining(job, 0)),
          of("L", "TimeLeft", "TIME_LEFT", job -> remaining(job, job.getRunTime().getSeconds())),
          new QueueField(
              "V", "SubmitTime", "SUBMIT_TIME", (job, style) -> style.time(job.getSubmitTime())),
          new QueueField(
              "S",
              "StartTime",
              "START_TIME",
              (job, style) -> job.hasStartTime() ? style.time(job.getStartTime()) : UNKNOWN),
          new QueueField("e", "EndTime", "END_TIME", QueueField::end),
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
          // Jobs start in order of arrival, so all that are not held rank alike.
          of("Q", "PriorityLong", "PRIORITY", job -> isHeld(job) ? 0 : 1),
          of(
              "p",
              "Priority",
              "PRIORITY",
              job -> isHeld(job) ? "0.00000000000000" : "0.00000000023283"),
          // Portals ask for every column. These have the value of a job that does not use the
          // feature.
          unused("K", "ArrayTaskID", "ARRAY_TASK_ID", UNKNOWN),
          unused("q", "QOS", "QOS", UNSET),
          unused("E", "Dependency", "DEPENDENCY", UNSET),
          unused("f", "Feature", "FEATURES", UNSET),
          unused("W", "Licenses", "LICENSES", UNSET),
          unused("v", "Reservation", "RESERVATION", UNSET),
          unused("w", "WCKey", "WCKEY", UNSET),
          unused("o", "Command", "COMMAND", UNSET),
          unused("Y", "SchedNodes", "SCHEDNODES", UNSET),
          unused("n", "ReqNodes", "REQ_NODES", ""),
          unused("x", "ExcNodes", "EXC_NODES", ""),
          unused("y", "Nice", "NICE", "0"),
          unused("d", "MinTmpDisk", "MIN_TMP_DISK", "0"),
          unused("O", "Contiguous", "CONTIGUOUS", "0"),
          unused("X", "CoreSpec", "CORE_SPEC", UNKNOWN),
          unused("H", "Sockets", "SOCKETS_PER_NODE", "*"),
          unused("I", "Cores", "CORES_PER_SOCKET", "*"),
          unused("J", "Threads", "THREADS_PER_CORE", "*"),
          unused("z", "SCT", "S:C:T", "*:*:*"),
          // Only nodes resolve a user's name.
          unused("U", "UserID", "UID", UNKNOWN),
          unused("g", "GroupName", "GROUP", UNKNOWN),
          unused("G", "GroupID", "GROUP", UNKNOWN));

  static QueueField byLetter(String letter) {
    return ALL.stream()
        .filter(field -> !letter.isEmpty() && field.letter.equals(letter))
        .findFirst()
        .orElseThrow(() -> unknown(letter));
  }

  static QueueField byName(String name) {
    return ALL.stream()
        .filter(field -> field.name.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> unknown(name));
  }

  /** The fields of "%all". */
  static List<QueueField> lettered() {
    return ALL.stream().filter(field -> !field.letter.isEmpty()).toList();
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
  Comparator<Job> order(Style style) {
    return switch (letter) {
      case "i", "A", "F" -> Comparator.comparingLong(job -> Long.parseLong(job.getId()));
      case "M" -> Comparator.comparingLong(job -> job.getRunTime().getSeconds());
      case "l" -> Comparator.comparingLong(QueueField::limitSeconds);
      case "L" ->
          Comparator.comparingLong(job -> limitSeconds(job) - job.getRunTime().getSeconds());
      case "m" ->
          Comparator.comparingLong(
              job ->
                  job.getResources().getMemoryPerNodeMib()
                      + job.getResources().getMemoryPerCpuMib());
      case "C" -> Comparator.comparingLong(JobFacts::cpus);
      case "D" -> Comparator.comparingLong(JobFacts::nodes);
      case "N", "B", "R", "c" ->
          Comparator.comparing(job -> value.apply(job, style), HostList.ORDER);
      default -> Comparator.comparing(job -> value.apply(job, style));
    };
  }

  private static SyntaxException unknown(String name) {
    return new SyntaxException(
        "Invalid job format specification: "
            + Printable.line(name)
            + "; --helpformat lists the fields");
  }

  private static QueueField of(
      String letter, String name, String heading, Function<Job, Object> value) {
    return new QueueField(letter, name, heading, (job, _) -> value.apply(job).toString());
  }

  private static QueueField unused(String letter, String name, String heading, String value) {
    return new QueueField(letter, name, heading, (_, _) -> value);
  }

  private static boolean isHeld(Job job) {
    return job.getReason().startsWith("JobHeld");
  }

  private static long limitSeconds(Job job) {
    return job.hasTimeLimit() ? job.getTimeLimit().getSeconds() : Long.MAX_VALUE;
  }

  private static String nodesOrReason(Job job) {
    return switch (job.getState()) {
      case JOB_STATE_PENDING, JOB_STATE_FAILED, JOB_STATE_TIMEOUT ->
          "(" + JobFacts.reason(job) + ")";
      default -> JobFacts.nodeList(job);
    };
  }

  private static String remaining(Job job, long usedSeconds) {
    return job.hasTimeLimit()
        ? Times.compact(Math.max(0, job.getTimeLimit().getSeconds() - usedSeconds))
        : "UNLIMITED";
  }

  private static String end(Job job, Style style) {
    if (job.hasEndTime()) {
      return style.time(job.getEndTime());
    }
    if (!job.hasStartTime()) {
      return UNKNOWN;
    }
    return job.hasTimeLimit()
        ? style.time(
            job.getStartTime().toBuilder()
                .setSeconds(job.getStartTime().getSeconds() + job.getTimeLimit().getSeconds())
                .build())
        : "NONE";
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
