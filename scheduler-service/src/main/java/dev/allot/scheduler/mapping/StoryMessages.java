package dev.allot.scheduler.mapping;

import com.google.protobuf.util.Timestamps;
import dev.allot.engine.model.jobs.Milestone;
import java.util.List;

/** Converts what has happened to a job. */
final class StoryMessages {
  private StoryMessages() {}

  static List<dev.allot.api.v1.Milestone> messages(List<Milestone> story) {
    return story.stream()
        .map(
            one ->
                dev.allot.api.v1.Milestone.newBuilder()
                    .setTime(Timestamps.fromMillis(one.millis()))
                    .setAttempt(one.attempt())
                    .setMessage(one.message())
                    .build())
        .toList();
  }

  static List<Milestone> milestones(List<dev.allot.api.v1.Milestone> messages) {
    return messages.isEmpty()
        ? List.of()
        : messages.stream()
            .map(
                one ->
                    new Milestone(
                        Timestamps.toMillis(one.getTime()), one.getAttempt(), one.getMessage()))
            .toList();
  }
}
