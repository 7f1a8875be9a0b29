package dev.allot.scheduler.mapping;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.JobStep;
import dev.allot.engine.model.jobs.Step;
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

  private static Step step(JobStep message) {
    return new Step(
        message.getNumber(),
        message.getName(),
        message.getNodeList(),
        message.getNodes(),
        message.getTasks(),
        message.getCpus(),
        Timestamps.toMillis(message.getStartTime()),
        Timestamps.toMillis(message.getEndTime()),
        message.getExitCode(),
        message.getSignal());
  }

  private static JobStep message(Step step) {
    return JobStep.newBuilder()
        .setNumber(step.number())
        .setName(step.name())
        .setNodeList(step.nodeList())
        .setNodes(step.nodes())
        .setTasks(step.tasks())
        .setCpus(step.cpus())
        .setStartTime(Timestamps.fromMillis(step.startMillis()))
        .setEndTime(Timestamps.fromMillis(step.endMillis()))
        .setExitCode(step.exitCode())
        .setSignal(step.signal())
        .build();
  }
}
