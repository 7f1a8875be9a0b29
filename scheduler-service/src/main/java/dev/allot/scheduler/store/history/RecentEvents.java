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

/** The latest changes of state, read once for all who watch, so that a watch costs no query. */
@Component
public class RecentEvents {
  private static final int KEPT = 10_000;

  /** All the events numbered above {@code after}, up to {@code last}. It is immutable. */
  private record Tail(long after, long last, List<JobEvent> events) {}

  private final History history;
  private final ReentrantLock reading = new ReentrantLock();
  private volatile Tail tail = new Tail(0, 0, List.of());

  RecentEvents(History history) {
    this.history = history;
  }

  /**
   * The events numbered above {@code after} and up to {@code last}, unless some are no longer
   * recent.
   */
  public Optional<List<JobEvent>> between(long after, long last) {
    if (last - after > KEPT / 2) {
      return Optional.empty();
    }
    Tail known = tail.last() < last ? extended(after, last) : tail;
    return after < known.after()
        ? Optional.empty()
        : Optional.of(known.events().subList(countUpTo(known, after), countUpTo(known, last)));
  }

  private Tail extended(long after, long last) {
    reading.lock();
    try {
      Tail old = tail.last() < after ? new Tail(after, after, List.of()) : tail;
      if (old.last() >= last) {
        return old;
      }
      long from = Math.max(old.after(), last - KEPT);
      List<JobEvent> events =
          new ArrayList<>(old.events().subList(countUpTo(old, from), old.events().size()));
      // As the service's own read, which does not wait behind the caller's others.
      Context caller = Context.ROOT.attach();
      try {
        events.addAll(history.events(Set.of(), Set.of(), old.last() + 1, last, KEPT));
      } finally {
        Context.ROOT.detach(caller);
      }
      Tail next = new Tail(from, last, events);
      tail = next;
      return next;
    } finally {
      reading.unlock();
    }
  }

  private static int countUpTo(Tail tail, long number) {
    int at =
        Collections.binarySearch(
            Lists.transform(tail.events(), event -> Long.valueOf(event.getCursor())), number);
    return at < 0 ? -at - 1 : at + 1;
  }
}
