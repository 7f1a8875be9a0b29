package dev.allot.scheduler.commit;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobTable;

/**
 * A replica's copy of the jobs that have not ended. A standby keeps it up to date, so that it only
 * has to read the last few commits when it takes over.
 *
 * <p>Any thread may use it. Each version is correct for the commit that it was read at, so a thread
 * that loses a race only leaves more to be read later.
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
