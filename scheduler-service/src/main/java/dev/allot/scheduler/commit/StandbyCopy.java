package dev.allot.scheduler.commit;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobTable;

/**
 * A replica's copy of the jobs that have not ended, which outlasts its terms. A standby keeps it up
 * to date, so that taking over reads only the last few commits.
 *
 * <p>Any thread may use it. Each copy is true of its own commit, so the loser of a race only leaves
 * more to read.
 */
public final class StandbyCopy {
  /** The jobs as they were after one commit. */
  public record Copy(JobTable jobs, Store.Mark mark) {}

  private volatile Copy latest = new Copy(JobTable.EMPTY, Store.Mark.NONE);

  /** Reads what has been committed since the copy was made. */
  public Copy catchUp(Store store) {
    Copy known = latest;
    Store.Difference difference = store.since(known.mark());
    JobTable jobs = difference.whole() ? JobTable.EMPTY : known.jobs();
    for (long id : difference.touched()) {
      jobs = jobs.without(id);
    }
    for (Job job : difference.jobs()) {
      jobs = jobs.with(job);
    }
    Copy copy = new Copy(jobs, difference.upTo());
    latest = copy;
    return copy;
  }

  public int size() {
    return latest.jobs().size();
  }

  void committed(Copy copy) {
    latest = copy;
  }
}
