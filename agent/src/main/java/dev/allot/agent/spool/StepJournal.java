package dev.allot.agent.spool;

import com.google.protobuf.Timestamp;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobStep;
import dev.allot.slurm.jobs.JobSteps;
import dev.allot.slurm.submit.steps.StepRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Parses a run's record of steps. All but the times is as srun gave it, so none of it is trusted.
 */
final class StepJournal {
  private static final int KILLED = -9;
  private static final int MAX_STATUS = 255;
  private static final long MAX_AMOUNT = 1L << 55;

  private StepJournal() {}

  /**
   * The steps by number.
   *
   * @param runEnded once the run has ended; a step whose srun never told of its end was then killed
   */
  static List<JobStep> steps(SpoolFields fields, Optional<Timestamp> runEnded) {
    List<JobStep> steps = new ArrayList<>();
    for (int number = 0;
        number < StepRequest.MAX_RECORDED && fields.has("step." + number + ".started");
        number++) {
      String key = "step." + number + ".";
      JobStep.Builder step =
          JobStep.newBuilder()
              .setNumber(number)
              .setName(fields.text(key + "name"))
              .setNodeList(fields.text(key + "node_list"))
              .setNodes(fields.count(key + "nodes"))
              .setTasks(fields.count(key + "tasks"))
              .setCpus(fields.count(key + "cpu_count"))
              .setGpus(fields.count(key + "gpus"))
              .setMemoryMib(fields.amount(key + "memory_mib", MAX_AMOUNT >> 20).orElse(0L))
              .setState(JobState.JOB_STATE_RUNNING);
      fields.time(key + "started").or(() -> runEnded).ifPresent(step::setStartTime);
      fields
          .amount(key + "limit_s", Integer.MAX_VALUE)
          .ifPresent(seconds -> step.getTimeLimitBuilder().setSeconds(seconds));
      fields
          .time(key + "ended")
          .or(() -> runEnded)
          .ifPresent(ended -> end(step.setEndTime(ended), fields, key));
      steps.add(step.build());
    }
    return steps;
  }

  private static void end(JobStep.Builder step, SpoolFields fields, String key) {
    int status =
        Math.clamp(fields.number(key + "status").orElse((long) KILLED), -MAX_STATUS, MAX_STATUS);
    step.setExitCode(Math.max(0, status))
        .setSignal(Math.max(0, -status))
        .setTaskPeakMemoryBytes(fields.amount(key + "task_peak_bytes", MAX_AMOUNT).orElse(0L));
    step.setState(
        switch (fields.text(key + "state")) {
          case "TIMEOUT" -> JobState.JOB_STATE_TIMEOUT;
          case "OUT_OF_MEMORY" -> JobState.JOB_STATE_OUT_OF_MEMORY;
          case "CANCELLED" -> JobState.JOB_STATE_CANCELLED;
          default -> JobSteps.stateOfStatus(step);
        });
    fields.consumption(key).ifPresent(step::setConsumption);
  }
}
