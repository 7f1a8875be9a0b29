package dev.allot.engine.lifecycle;

import dev.allot.engine.model.jobs.Component;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Lifecycle;
import dev.allot.engine.model.jobs.Milestone;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Story;
import java.util.EnumSet;
import java.util.Optional;

/** Ends the components of a heterogeneous job with each other. */
public final class ComponentEnds {
  /** Begins the note in the story of a component that another has brought down. */
  private static final String ENDED_WITH = "It was ended with job ";

  private ComponentEnds() {}

  /**
   * Why another component has had this one stopped. No component runs twice, so there is one such
   * note at most.
   */
  public static Optional<String> cause(Job job) {
    return job.spec().component().exists() && job.state() == JobState.CANCELLING
        ? job.milestones().stream()
            .map(Milestone::message)
            .filter(note -> note.startsWith(ENDED_WITH))
            .findFirst()
        : Optional.empty();
  }

  /**
   * Follows a move of one component. Once the script runs, a later component may be cancelled or
   * run out of time by itself. Any other end is the end of all.
   */
  static void follow(JobRegistry registry, Job moved, long nowMillis) {
    Component own = moved.spec().component();
    if (!moved.state().hasEnded() && !moved.state().isStopping()) {
      return;
    }
    Job leader = registry.find(own.leaderId());
    boolean scriptRuns = leader != null && leader.run() != null && leader.run().isConfirmed();
    if (own.follows()
        && scriptRuns
        && EnumSet.of(JobState.TIMEOUT, JobState.CANCELLING, JobState.CANCELLED)
            .contains(moved.state())) {
      return;
    }
    for (long id : own.ids()) {
      Job other = registry.find(id);
      if (other != null && !other.state().hasEnded() && !other.state().isStopping()) {
        registry.moveAlone(ending(other, moved, nowMillis), Lifecycle.Trigger.CANCEL, nowMillis);
      }
    }
  }

  private static Job ending(Job other, Job cause, long nowMillis) {
    Job marked = other.withCancelledBy(cause.cancelledBy());
    String why =
        ENDED_WITH
            + "%s, which was %s."
                .formatted(
                    cause.label(),
                    cause.state() == JobState.PREEMPTING
                        ? "PREEMPTED"
                        : cause.state() == JobState.CANCELLING
                            ? "CANCELLED"
                            : cause.state().slurmName());
    if (other.state() == JobState.PENDING) {
      return marked.withEnding(
          new JobEnd(
              nowMillis,
              cause.cancelledBy().isEmpty() ? new Reason("", why) : Reason.NONE,
              null,
              null));
    }
    boolean exited = cause.state() == JobState.COMPLETED || cause.state() == JobState.FAILED;
    boolean needsNote =
        cause.spec().component().follows() || (!exited && cause.cancelledBy().isEmpty());
    return needsNote ? Story.note(marked, nowMillis, why) : marked;
  }
}
