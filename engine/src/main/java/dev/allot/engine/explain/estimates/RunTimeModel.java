package dev.allot.engine.explain.estimates;

import dev.allot.engine.Snapshot;
import dev.allot.engine.model.jobs.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Estimates when a job is likely to start, from how long jobs have really run. It is immutable.
 *
 * <p>An estimate is the median of several simulations of the queue, each with run times drawn from
 * the past. Its range is the one that would have been right for four in five recent estimates of
 * the same kind.
 */
public record RunTimeModel(RunTimes runTimes, List<List<Double>> errorsByKind) {
  private static final int ROLLOUTS = 9;
  private static final int LEAST_SAMPLES = 20;

  /** The errors at 10% and 90% until a site has its own: about those of the KTH and SDSC logs. */
  private static final double FIRST_EARLY = -1;

  private static final double FIRST_LATE = 1.5;

  /** Empty if the job would not start, or the rollout's work runs out. */
  public Optional<RawEstimate> guess(
      QueueSimulation simulation, Snapshot snapshot, Job job, long nowMillis) {
    long[] waits = new long[ROLLOUTS];
    for (int i = 0; i < ROLLOUTS; i++) {
      int turn = i;
      QueueSimulation.Result result =
          simulation.run(
              snapshot,
              job,
              (run, ran) -> runTimes.length(run, ran, draw(run.id(), turn)),
              nowMillis);
      if (!result.started()) {
        return Optional.empty();
      }
      waits[i] = result.millis() - nowMillis;
    }
    Arrays.sort(waits);
    return Optional.of(
        RawEstimate.of(nowMillis, waits, snapshot.shares().isOverTarget(job.spec())));
  }

  /** The guess itself is moved if guesses of its kind have erred more often to one side. */
  public LikelyStart likely(RawEstimate guess) {
    double[] errors =
        errorsByKind.get(guess.kind()).stream().mapToDouble(Double::doubleValue).sorted().toArray();
    boolean known = errors.length >= LEAST_SAMPLES;
    return new LikelyStart(
        guess.startWith(known ? Math.clamp(0, quantile(errors, 0.45), quantile(errors, 0.55)) : 0),
        guess.startWith(known ? quantile(errors, 0.1) : FIRST_EARLY),
        guess.startWith(known ? quantile(errors, 0.9) : FIRST_LATE),
        errors.length,
        !known);
  }

  /** Whether it has seen enough jobs wait to take the site for one where new jobs keep coming. */
  public boolean expectsNewJobs() {
    return errorsByKind.stream().mapToInt(List::size).sum() >= LEAST_SAMPLES;
  }

  private static double quantile(double[] sorted, double part) {
    return sorted[(int) (part * sorted.length)];
  }

  /**
   * Over the simulations, each job is given lengths from all parts of its range, in an order of its
   * own.
   */
  private static double draw(long jobId, int simulation) {
    List<Integer> parts = new ArrayList<>(IntStream.range(0, ROLLOUTS).boxed().toList());
    Collections.shuffle(parts, new SplittableRandom(jobId));
    return (parts.get(simulation) + 0.5) / ROLLOUTS;
  }
}
