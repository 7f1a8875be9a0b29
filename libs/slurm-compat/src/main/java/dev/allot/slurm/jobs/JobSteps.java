package dev.allot.slurm.jobs;

import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.JobStepOrBuilder;
import dev.allot.api.v1.NodeShare;
import dev.allot.slurm.values.StepRef;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Facts about a job's steps that several commands show. */
public final class JobSteps {
  private JobSteps() {}

  /** The state of a step that has ended for no other cause than its tasks' own ends. */
  public static JobState stateOfStatus(JobStepOrBuilder step) {
    return step.getSignal() != 0
        ? JobState.JOB_STATE_CANCELLED
        : step.getExitCode() != 0 ? JobState.JOB_STATE_FAILED : JobState.JOB_STATE_COMPLETED;
  }

  /** How long it ran, or has run so far. */
  public static long seconds(JobStep step, long nowSeconds) {
    return Math.max(
        0,
        (step.hasEndTime() ? step.getEndTime().getSeconds() : nowSeconds)
            - step.getStartTime().getSeconds());
  }

  /** The job's use less the CPU time of its steps. The memory stays that of the whole job. */
  public static Consumption ofScript(Job job) {
    return job.getConsumption().toBuilder()
        .setUserCpuTime(rest(job, Consumption::getUserCpuTime))
        .setSystemCpuTime(rest(job, Consumption::getSystemCpuTime))
        .build();
  }

  /** The script of a running job, in the form of a step. Its number is -1. */
  public static JobStep script(Job job) {
    NodeShare first = job.getAllocation(0);
    return JobStep.newBuilder()
        .setNumber(-1)
        .setName("batch")
        .setNodeList(first.getNode())
        .setNodes(1)
        .setTasks(1)
        .setCpus(first.getResources().getCpus())
        .setGpus(first.getResources().getGpus())
        .setMemoryMib(first.getResources().getMemoryMib())
        .setStartTime(job.getStartTime())
        .setState(job.getState())
        .build();
  }

  /** What follows the dot in a step's id. */
  public static String name(JobStep step) {
    return step.getNumber() < 0 ? "batch" : Integer.toString(step.getNumber());
  }

  /** As Slurm lists them: the steps of srun, and then the script. A later component has none. */
  public static List<JobStep> withScript(Job job) {
    return job.getAllocationCount() == 0 || job.getComponent().getOffset() > 0
        ? job.getStepsList()
        : Stream.concat(job.getStepsList().stream(), Stream.of(script(job))).toList();
  }

  /** Whether some of these ids, or none at all, name the job or this step of it. */
  public static boolean isNamed(Collection<StepRef> named, Job job, String step) {
    List<String> ids =
        List.of(
            job.getId(),
            ArrayRows.id(job),
            ArrayRows.arrayId(job),
            job.getComponent().getLeaderId());
    List<StepRef> own = named.stream().filter(ref -> ids.contains(ref.job())).toList();
    return own.isEmpty() || own.stream().anyMatch(ref -> ref.includes(step));
  }

  private static com.google.protobuf.Duration rest(
      Job job, Function<Consumption, com.google.protobuf.Duration> time) {
    Duration left = length(time.apply(job.getConsumption()));
    for (JobStep step : job.getStepsList()) {
      left = left.isNegative() ? left : left.minus(length(time.apply(step.getConsumption())));
    }
    return left.isNegative()
        ? com.google.protobuf.Duration.getDefaultInstance()
        : com.google.protobuf.Duration.newBuilder()
            .setSeconds(left.toSeconds())
            .setNanos(left.toNanosPart())
            .build();
  }

  public static Duration length(com.google.protobuf.Duration time) {
    return Duration.ofSeconds(time.getSeconds(), time.getNanos());
  }
}
