package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.priority.Priorities;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns in some order. A class has one for each of its partitions, which moves down its line. */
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

  /** The first turn. One whose job has started meanwhile passes to the next in its line. */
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

  /** Hands the first turn to the next job in its line. */
  void advance() {
    Candidate candidate = heap.element();
    replaceFirst(candidate.classQueue().jobs.higher(candidate.job()));
  }

  /** Rules out the rest of the first turn's line. */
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
