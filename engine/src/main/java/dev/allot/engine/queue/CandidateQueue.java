package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.priority.Priorities;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A priority queue of {@link Candidate}s. It holds only the first job of each job class in each
 * partition. When that job has been dealt with, the next of its class takes its place.
 */
final class CandidateQueue {
  private final PriorityQueue<Candidate> heap;
  private final Priorities priorities;
  private final long nowMillis;

  CandidateQueue(Comparator<Candidate> order, Priorities priorities, long nowMillis) {
    this.heap = new PriorityQueue<>(order);
    this.priorities = priorities;
    this.nowMillis = nowMillis;
  }

  void add(Candidate candidate) {
    heap.add(candidate);
  }

  /**
   * The first candidate. If its job has started meanwhile, the next of its class takes its place.
   */
  @Nullable Candidate first() {
    for (Candidate candidate = heap.peek(); candidate != null; candidate = heap.peek()) {
      Job present = candidate.classQueue().jobs.ceiling(candidate.job());
      if (candidate.job().equals(present)) {
        return candidate;
      }
      replaceFirst(present);
    }
    return null;
  }

  /** Replaces the first candidate with the next job of its class. */
  void advance() {
    Candidate candidate = heap.element();
    replaceFirst(candidate.classQueue().jobs.higher(candidate.job()));
  }

  /** Skips the first candidate and the rest of its class. */
  void dropFirst() {
    heap.remove();
  }

  List<Candidate> dropAll(Predicate<Candidate> hopeless) {
    List<Candidate> dropped = new ArrayList<>();
    heap.removeIf(candidate -> hopeless.test(candidate) && dropped.add(candidate));
    return dropped;
  }

  private void replaceFirst(@Nullable Job job) {
    Candidate old = heap.remove();
    if (job != null) {
      heap.add(Candidate.of(old.classQueue(), old.eligible(), job, priorities, nowMillis));
    }
  }
}
