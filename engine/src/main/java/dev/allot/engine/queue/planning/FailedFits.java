package dev.allot.engine.queue.planning;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Remembers the requests for which a pass has found no room. Many jobs ask for the same resources.
 * Until something is freed, a job cannot fit sooner than a shorter job with the same request, so it
 * need not be tried.
 */
final class FailedFits {
  /** A job of this length has no start from one time until before another. */
  private record Span(long lengthMillis, long fromMillis, long beforeMillis) {}

  private final Cluster cluster;

  /** Eligible partitions share their list of nodes just if their requests are the same. */
  private final IdentityHashMap<List<BookedNode>, List<Span>> known = new IdentityHashMap<>();

  private long releases;

  FailedFits(Cluster cluster) {
    this.cluster = cluster;
  }

  /** The first time from this one on that is not known to be in vain. */
  long firstChance(Job job, EligiblePartition eligible, long lengthMillis, long fromMillis) {
    long first = fromMillis;
    for (Span span : spans(job, eligible)) {
      if (span.lengthMillis() <= lengthMillis && span.fromMillis() == fromMillis) {
        first = Math.max(first, span.beforeMillis());
      }
    }
    return first;
  }

  void note(
      Job job, EligiblePartition eligible, long lengthMillis, long fromMillis, long beforeMillis) {
    List<Span> spans = spans(job, eligible);
    spans.removeIf(
        old ->
            old.fromMillis() == fromMillis
                && old.lengthMillis() >= lengthMillis
                && old.beforeMillis() <= beforeMillis);
    spans.add(new Span(lengthMillis, fromMillis, beforeMillis));
  }

  private List<Span> spans(Job job, EligiblePartition eligible) {
    if (releases != cluster.releases()) {
      releases = cluster.releases();
      known.clear();
    }
    // A profile, or a wait for few switches, is the job's own.
    return eligible.shapes().isEmpty() && JobFitter.switchWaitEnd(job) == 0
        ? known.computeIfAbsent(eligible.bookedNodes(), _ -> new ArrayList<>())
        : new ArrayList<>();
  }
}
