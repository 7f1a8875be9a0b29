package dev.allot.slurm.commands.sacct;

import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobStep;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.JobSteps;
import dev.allot.slurm.jobs.JobTres;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeFormat;
import dev.allot.slurm.values.TimeSpans;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One line of sacct's output, which describes a job or one of its steps.
 *
 * @param started the step if srun started it, and null for the one that is the script
 */
record SacctRow(Job job, boolean step, @Nullable JobStep started, Style style) {
  /**
   * How values are written.
   *
   * @param unit K, M, G or T for all memory, or empty for whichever suits each amount
   */
  record Style(TimeFormat times, String unit, boolean expandsPatterns, UnixUsers users) {}

  /** The signal number by which Slurm marks a script that could not be started. */
  private static final int LAUNCH_FAILURE = 53;

  String id() {
    return ArrayRows.id(job) + suffix();
  }

  String rawId() {
    return job.getId() + suffix();
  }

  String suffix() {
    return !step ? "" : "." + (started == null ? "batch" : started.getNumber());
  }

  String name() {
    return started != null ? started.getName() : step ? "batch" : job.getName();
  }

  String tasks() {
    return started != null ? Integer.toString(started.getTasks()) : step ? "1" : "";
  }

  /** What the job, its script or the step has used. */
  Consumption used() {
    return started != null
        ? started.getConsumption()
        : step ? JobSteps.ofScript(job) : job.getConsumption();
  }

  /** A step has no figures while it runs, or if its srun was killed. */
  String measured(String value) {
    return (started == null ? !job.getDetailsWithheld() : started.hasConsumption()) ? value : "";
  }

  /** The worst of the steps that srun started. */
  String derivedExitCode() {
    return job.getDetailsWithheld()
        ? ""
        : ofJob(wasStopped() ? "0:0" : exitCode(JobFacts.worstStep(job)));
  }

  private static String exitCode(JobStep step) {
    return step.getExitCode() + ":" + step.getSignal();
  }

  /** Returns the value on a job's line, and a blank on a step's line. */
  String ofJob(Object value) {
    return step ? "" : value.toString();
  }

  String state() {
    if (started != null) {
      return JobStates.name(started.getState());
    }
    if (step && (wasStopped() || job.hasSignal() || neverLaunched())) {
      return "CANCELLED";
    }
    if (job.getState() == JobState.JOB_STATE_CANCELLED && !job.getCancelledBy().isEmpty()) {
      return "CANCELLED by "
          + style.users().part(job.getCancelledBy(), UnixUsers.Entry::uid, job.getCancelledBy());
    }
    return JobStates.name(job.getState());
  }

  String exitCode() {
    if (job.getDetailsWithheld()) {
      return "";
    }
    if (started != null) {
      return exitCode(started);
    }
    if (!step && wasStopped()) {
      return "0:0";
    }
    return job.getExitCode() + ":" + (neverLaunched() ? LAUNCH_FAILURE : job.getSignal());
  }

  long seconds() {
    return started == null
        ? job.getRunTime().getSeconds()
        : JobSteps.seconds(started, style.times().now().toEpochSecond());
  }

  long cpus() {
    if (started != null) {
      return started.getCpus();
    }
    return step ? job.getAllocation(0).getResources().getCpus() : JobFacts.cpus(job);
  }

  long nodes() {
    return started != null ? started.getNodes() : step ? 1 : JobFacts.nodes(job);
  }

  String nodeList() {
    if (started != null) {
      return started.getNodeList();
    }
    if (job.getAllocationCount() == 0) {
      return "None assigned";
    }
    return step ? job.getAllocation(0).getNode() : JobFacts.nodeList(job);
  }

  String startTime() {
    return time(job.hasStartTime(), started == null ? job.getStartTime() : started.getStartTime());
  }

  String endTime() {
    return started == null
        ? time(job.hasEndTime(), job.getEndTime())
        : time(started.hasEndTime(), started.getEndTime());
  }

  private String time(boolean known, com.google.protobuf.Timestamp time) {
    return known ? style.times().format(time) : "Unknown";
  }

  String submitTime() {
    return step ? startTime() : time(true, job.getSubmitTime());
  }

  String memory(long mib) {
    return style.unit().isEmpty() || mib == 0
        ? Memory.format(mib)
        : inUnit(mib << 10, style.unit());
  }

  /** For a step of srun it is its largest task's, and for the script the whole job's. */
  String peakMemory() {
    return memoryOfStep(
        started == null ? used().getPeakMemoryBytes() : started.getTaskPeakMemoryBytes());
  }

  String meanMemory() {
    return memoryOfStep(used().getPeakMemoryBytes() / taskCount());
  }

  String meanCpu() {
    return ofMeasuredStep(TimeSpans.full(cpuSeconds() / taskCount()));
  }

  String totalUse() {
    return ofMeasuredStep(
        "cpu="
            + TimeSpans.full(cpuSeconds())
            + ",mem="
            + memoryOfStep(used().getPeakMemoryBytes()));
  }

  private long cpuSeconds() {
    return JobSteps.length(used().getUserCpuTime())
        .plus(JobSteps.length(used().getSystemCpuTime()))
        .toSeconds();
  }

  private int taskCount() {
    return started == null ? 1 : Math.max(1, started.getTasks());
  }

  private String memoryOfStep(long bytes) {
    return ofMeasuredStep(inUnit(bytes >> 10, style.unit().isEmpty() ? "K" : style.unit()));
  }

  private String ofMeasuredStep(String value) {
    return step && (started != null || job.hasConsumption()) ? measured(value) : "";
  }

  private static String inUnit(long kib, String unit) {
    long size = 1L << (10 * "KMGT".indexOf(unit));
    return (kib % size == 0
            ? Long.toString(kib / size)
            : String.format(Locale.ROOT, "%.2f", (double) kib / size))
        + unit;
  }

  String ofOwner(Function<UnixUsers.Entry, String> part) {
    return step ? "" : style.users().part(job.getOwner(), part, "");
  }

  String eligibleTime() {
    return step ? startTime() : time(job.hasEligibleTime(), job.getEligibleTime());
  }

  /** From becoming eligible to starting, or until now. */
  long waitedSeconds() {
    return job.hasEligibleTime()
        ? Math.max(
            0,
            (job.hasStartTime()
                    ? job.getStartTime().getSeconds()
                    : job.hasEndTime()
                        ? job.getEndTime().getSeconds()
                        : style.times().now().toEpochSecond())
                - job.getEligibleTime().getSeconds())
        : 0;
  }

  String path(String pattern) {
    return job.getDetailsWithheld()
        ? ""
        : ofJob(style.expandsPatterns() ? FilePattern.resolve(pattern, job) : pattern);
  }

  String requested() {
    return ofJob(
        resources(
            JobFacts.requestedCpus(job),
            JobTres.requestedOthers(job),
            JobFacts.requestedMemoryMib(job)));
  }

  String allocated() {
    if (job.getAllocationCount() == 0) {
      return "";
    }
    Map<String, Long> others =
        JobTres.heldOthers(
            job,
            step && started == null
                ? job.getAllocationList().subList(0, 1)
                : job.getAllocationList());
    if (!step) {
      return resources(cpus(), others, JobFacts.memoryMib(job));
    }
    others.keySet().removeIf(name -> name.startsWith("license/"));
    if (started == null) {
      return resources(cpus(), others, job.getAllocation(0).getResources().getMemoryMib());
    }
    // A step's record counts its GPUs, so their type is known only if the job's are all of one.
    long all = JobFacts.gpus(job);
    others
        .entrySet()
        .removeIf(
            other ->
                started.getGpus() == 0
                    || !other.getKey().matches("gres/gpu(:.*)?")
                    || other.getValue() != all);
    others.replaceAll((_, _) -> (long) started.getGpus());
    return resources(cpus(), others, started.getMemoryMib());
  }

  private String resources(long cpus, Map<String, Long> others, long mib) {
    return (step ? "" : "billing=" + JobTres.billing(job, cpus) + ",")
        + "cpu="
        + cpus
        + others.entrySet().stream()
            .map(other -> "," + other)
            .sorted()
            .collect(Collectors.joining())
        + (mib == 0 ? "" : ",mem=" + memory(mib))
        + ",node="
        + nodes();
  }

  private boolean wasStopped() {
    return switch (job.getState()) {
      case JOB_STATE_CANCELLED,
          JOB_STATE_TIMEOUT,
          JOB_STATE_NODE_FAIL,
          JOB_STATE_PREEMPTED,
          JOB_STATE_REQUEUED ->
          true;
      default -> false;
    };
  }

  private boolean neverLaunched() {
    return job.getState() == JobState.JOB_STATE_FAILED && !job.hasExitCode() && !job.hasSignal();
  }
}
