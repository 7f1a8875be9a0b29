package dev.allot.scheduler.mapping;

import dev.allot.api.v1.JobStep;
import dev.allot.engine.model.jobs.Step;
import dev.allot.platform.database.StoredMessages;
import dev.allot.slurm.jobs.JobSteps;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A job's steps, as the API and the store hold them. */
public final class StepMessages {
  private StepMessages() {}

  public static List<Step> steps(List<JobStep> messages) {
    return messages.stream().map(StepMessages::step).toList();
  }

  static List<JobStep> messages(List<Step> steps) {
    return steps.stream().map(StepMessages::message).toList();
  }

  /** As the API shows them. Those that format 1 stored have no state. */
  static List<JobStep> shown(List<Step> steps) {
    return messages(steps).stream()
        .map(
            step ->
                step.getStateValue() != 0
                    ? step
                    : step.toBuilder().setState(JobSteps.stateOfStatus(step)).build())
        .toList();
  }

  private static Step step(JobStep message) {
    return new Step(message.toByteString().toString(StandardCharsets.ISO_8859_1));
  }

  private static JobStep message(Step step) {
    return StoredMessages.parse(
        JobStep.parser(), step.packed().getBytes(StandardCharsets.ISO_8859_1));
  }
}
