package dev.allot.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.model.jobs.Job;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A priority queue of {@link Candidate}s. It holds only the first job of each job class in each
 * partition. When that job has been dealt with, the next of its class takes its place.
 *
 * <p>A job is set aside for as long as the queue holds one for the same nodes whose QOS may preempt
 * it, since it would otherwise start only to be preempted.
 */
final class CandidateQueue {
  private final PriorityQueue<Candidate> heap;
  private final SchedulingPass.Inputs in;
  private final long nowMillis;
  private final List<Candidate> setAside = new ArrayList<>();

  /** For each QOS, how many of the candidates in each partition may preempt it. */
  private final Map<String, Map<String, Integer>> preemptors = new HashMap<>();

  CandidateQueue(Comparator<Candidate> order, SchedulingPass.Inputs in, long nowMillis) {
    this.heap = new PriorityQueue<>(order);
    this.in = in;
    this.nowMillis = nowMillis;
  }

  void add(Candidate candidate) {
    heap.add(candidate);
    candidate
        .eligible()
        .qos()
        .preempts()
        .forEach(
            qos ->
                preemptors
                    .computeIfAbsent(qos, _ -> new HashMap<>())
                    .merge(candidate.eligible().partition().name(), 1, Integer::sum));
  }

  /** Whether a candidate that is still to be taken may preempt this one by its QOS. */
  boolean holdsPreemptorOf(Candidate candidate) {
    return !preemptors.isEmpty()
        && holdsPreemptor(candidate.job(), candidate.eligible().partition().name());
  }

  /** The same for a job that holds nodes. */
  boolean holdsPreemptorOfRun(Job job) {
    return holdsPreemptor(job, job.presentRun().partition());
  }

  private boolean holdsPreemptor(Job job, String partition) {
    return preemptors.getOrDefault(job.spec().qos(), Map.of()).keySet().stream()
        .anyMatch(other -> in.eligibility().partitionSizes().overlap(partition, other));
  }

  /**
   * The first candidate. If its job has started meanwhile, the next of its class takes its place.
   */
  @Nullable Candidate first() {
    for (Candidate candidate = heap.peek(); candidate != null; candidate = heap.peek()) {
      Job present = candidate.classQueue().jobs.ceiling(candidate.job());
      if (!candidate.job().equals(present)) {
        replaceFirst(present);
      } else if (holdsPreemptorOf(candidate)) {
        setAside.add(heap.remove());
      } else {
        return candidate;
      }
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
    forget(heap.remove());
  }

  void dropAll(Predicate<Candidate> hopeless) {
    List<Candidate> dropped = new ArrayList<>();
    heap.removeIf(candidate -> hopeless.test(candidate) && dropped.add(candidate));
    dropped.forEach(this::forget);
  }

  private void forget(Candidate gone) {
    for (String qos : gone.eligible().qos().preempts()) {
      if (requireNonNull(preemptors.get(qos))
              .merge(
                  gone.eligible().partition().name(),
                  -1,
                  (one, other) -> one + other == 0 ? null : one + other)
          == null) {
        heap.addAll(setAside);
        setAside.clear();
      }
    }
  }

  private void replaceFirst(@Nullable Job job) {
    Candidate old = heap.remove();
    if (job != null) {
      heap.add(Candidate.of(old.classQueue(), old.eligible(), job, in, nowMillis));
    } else {
      forget(old);
    }
  }
}
