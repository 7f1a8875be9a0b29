package dev.allot.scheduler.commit;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobTable;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;

/**
 * The ids of each owner's jobs that have not ended, so that listing one user's jobs does not read
 * the whole queue. The writer changes it, and any thread may read it.
 */
public final class JobsByOwner {
  private final Map<String, ConcurrentSkipListSet<Long>> ids = new ConcurrentHashMap<>();

  /**
   * Visits an owner's jobs as {@link JobTable#visit} does all. One that has ended since may be
   * missed.
   */
  public void visit(
      String owner,
      JobTable table,
      long low,
      long high,
      boolean descending,
      Predicate<Job> visitor) {
    NavigableSet<Long> own = ids.get(owner);
    if (own == null || low > high) {
      return;
    }
    NavigableSet<Long> range = own.subSet(low, true, high, true);
    for (long id : descending ? range.descendingSet() : range) {
      Job job = table.get(id);
      if (job != null && !visitor.test(job)) {
        return;
      }
    }
  }

  /** Before readers are shown the jobs as they are now. */
  void follow(List<Job> changed) {
    for (Job job : changed) {
      ConcurrentSkipListSet<Long> own =
          ids.computeIfAbsent(job.spec().owner(), _ -> new ConcurrentSkipListSet<>());
      if (job.state().hasEnded()) {
        own.remove(job.id());
      } else {
        own.add(job.id());
      }
    }
  }
}
