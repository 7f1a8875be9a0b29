package dev.allot.engine.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;

/** An array's state, which follows from its tasks'. */
public final class ArrayStates {
  private ArrayStates() {}

  public static Job advanced(Job array, ArrayProgress progress, long nowMillis) {
    Job.Draft draft = array.edit().array(progress);
    if (!progress.waiting().isEmpty()) {
      return draft.done();
    }
    if (progress.count(state -> !state.hasEnded()) > 0) {
      String cancelledBy = array.state().hasEnded() ? "" : array.cancelledBy();
      return draft.state(JobState.DEALT_OUT).ending(null).cancelledBy(cancelledBy).done();
    }
    int all = progress.all().size();
    int completed = progress.count(JobState.COMPLETED::equals);
    int cancelled = progress.count(JobState.CANCELLED::equals) + progress.dropped().size();
    if (completed == all) {
      return draft
          .state(JobState.COMPLETED)
          .ending(new JobEnd(nowMillis, Reason.NONE, 0, null))
          .done();
    }
    boolean failed = completed + cancelled < all;
    Reason reason =
        new Reason("", "%d of its %d tasks did not complete.".formatted(all - completed, all));
    return draft
        .state(failed ? JobState.FAILED : JobState.CANCELLED)
        .ending(new JobEnd(nowMillis, reason, null, null))
        .done();
  }

  /** Ends all tasks that wait. If no task ever became a job, the array ends as they do. */
  public static Job abandoned(Job array, JobState state, Reason reason, long nowMillis) {
    ArrayProgress progress = requireNonNull(array.array());
    Job left = advanced(array, progress.dropping(progress.waiting()), nowMillis);
    return progress.jobs().isEmpty()
        ? left.edit().state(state).ending(new JobEnd(nowMillis, reason, null, null)).done()
        : left;
  }
}
