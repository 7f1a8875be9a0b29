package dev.allot.scheduler.store.history;

import com.google.common.collect.Lists;
import dev.allot.api.v1.JobEvent;
import io.grpc.Context;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.stereotype.Component;

/**
 * Every change of a job's state, numbered in the order of the commits. A reader keeps a cursor,
 * which is the number up to which it has read, and so can go on exactly where it stopped. Watches,
 * mail, the webhook and the learners of profiles and run times all read this.
 *
 * <p>The latest changes are read once and kept in memory, so a reader that keeps up costs no query.
 */
@Component
public class ChangeFeed {
  private static final int KEPT = 10_000;

  /** Which changes a reader wants. An empty set matches all, and states have Slurm's names. */
  public record Filter(Set<Long> jobIds, Set<String> owners, Set<String> states) {
    public static final Filter ALL = new Filter(Set.of(), Set.of(), Set.of());

    boolean matches(JobEvent event) {
      return (jobIds.isEmpty() || jobIds.contains(Long.valueOf(event.getJobId())))
          && (owners.isEmpty() || owners.contains(event.getOwner()));
    }
  }

  /** The matching changes that follow one cursor, and the cursor from which to go on. */
  public record Page(long after, List<JobEvent> events, long cursor) {
    public List<Long> jobIds() {
      return events.stream().map(event -> Long.valueOf(event.getJobId())).distinct().toList();
    }
  }

  /** All the changes numbered above {@code after}, up to {@code last}. It is immutable. */
  private record Tail(long after, long last, List<JobEvent> events) {
    List<JobEvent> between(long from, long to) {
      return events.subList(countUpTo(from), countUpTo(to));
    }

    private int countUpTo(long number) {
      int at = Collections.binarySearch(Lists.transform(events, ChangeFeed::number), number);
      return at < 0 ? -at - 1 : at + 1;
    }
  }

  private final History history;
  private final ReentrantLock reading = new ReentrantLock();
  private volatile Tail tail = new Tail(0, 0, List.of());

  ChangeFeed(History history) {
    this.history = history;
  }

  /**
   * At most so many of the matching changes numbered above {@code after}, up to {@code last}, which
   * must be committed.
   */
  public Page read(long after, long last, Filter filter, int most) {
    if (after >= last) {
      return new Page(after, List.of(), after);
    }
    // A reader of one state wants few of the changes, and is not worth reading them all for.
    Optional<Tail> recent =
        last - after > KEPT / 2 || !filter.states().isEmpty()
            ? Optional.empty()
            : Optional.of(tail.last() < last ? extended(after, last) : tail);
    List<JobEvent> events =
        recent
            .filter(known -> known.after() <= after)
            .map(
                known ->
                    known.between(after, last).stream()
                        .filter(filter::matches)
                        .limit(most)
                        .toList())
            .orElseGet(() -> history.events(filter, after + 1, last, most));
    return new Page(after, events, events.size() < most ? last : number(events.getLast()));
  }

  private Tail extended(long after, long last) {
    reading.lock();
    // As the service's own read, which does not wait behind the caller's others.
    Context caller = Context.ROOT.attach();
    try {
      Tail old = tail.last() < after ? new Tail(after, after, List.of()) : tail;
      if (old.last() < last) {
        long from = Math.max(old.after(), last - KEPT);
        List<JobEvent> events = new ArrayList<>(old.between(from, old.last()));
        events.addAll(history.events(Filter.ALL, old.last() + 1, last, KEPT));
        tail = new Tail(from, last, events);
      }
      return tail;
    } finally {
      Context.ROOT.detach(caller);
      reading.unlock();
    }
  }

  private static Long number(JobEvent event) {
    return Long.valueOf(event.getCursor());
  }
}
