package dev.allot.engine.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;

/** Works out the state of a job array from the states of its tasks. */
public final class ArrayStates {
  private ArrayStates() {}

  public static Job advanced(Job array, ArrayProgress progress, long nowMillis) {
    Job counted = array.withArray(progress);
    if (!progress.waiting().isEmpty()) {
      return counted;
    }
    if (progress.count(state -> !state.hasEnded()) > 0) {
      String cancelledBy = array.state().hasEnded() ? "" : array.cancelledBy();
      return counted.withState(JobState.DEALT_OUT).withEnding(null).withCancelledBy(cancelledBy);
    }
    int all = progress.all().size();
    int completed = progress.count(JobState.COMPLETED::equals);
    int cancelled = progress.count(JobState.CANCELLED::equals) + progress.dropped().size();
    if (completed == all) {
      return counted
          .withState(JobState.COMPLETED)
          .withEnding(new JobEnd(nowMillis, Reason.NONE, 0, null));
    }
    boolean failed = completed + cancelled < all;
    Reason reason =
        new Reason("", "%d of its %d tasks did not complete.".formatted(all - completed, all));
    return counted
        .withState(failed ? JobState.FAILED : JobState.CANCELLED)
        .withEnding(new JobEnd(nowMillis, reason, null, null));
  }

  /** Ends all tasks that wait. If no task ever became a job, the array ends as they do. */
  public static Job abandoned(Job array, JobState state, Reason reason, long nowMillis) {
    ArrayProgress progress = requireNonNull(array.array());
    Job left = advanced(array, progress.dropping(progress.waiting()), nowMillis);
    return progress.jobs().isEmpty()
        ? left.withState(state).withEnding(new JobEnd(nowMillis, reason, null, null))
        : left;
  }
}
