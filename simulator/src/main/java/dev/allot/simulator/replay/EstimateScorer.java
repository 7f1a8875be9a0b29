package dev.allot.simulator.replay;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.explain.Explainer;
import dev.allot.engine.explain.estimates.LikelyStart;
import dev.allot.engine.explain.estimates.ModelTrainer;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.explain.estimates.RunTimeModel;
import dev.allot.engine.model.jobs.JobSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Measures how well {@code allot why} would have estimated each waiting job's start. Like the
 * service, it learns only from jobs that have already ended.
 */
public final class EstimateScorer {
  private record Open(long plannedMillis, LikelyStart likely) {}

  private record Closed(double plannedError, double likelyError, double width, boolean covered) {}

  private final int every;
  private final ModelTrainer modelTrainer = new ModelTrainer();
  private final Map<Long, Open> open = new HashMap<>();
  private final List<Closed> closed = new ArrayList<>();
  private long waited;

  /** For one in so many of the jobs that wait, or none if that is 0. */
  public EstimateScorer(int every) {
    this.every = every;
  }

  void submitted(EngineSettings settings, Engine engine, long jobId, long nowMillis) {
    if (every == 0 || waited++ % every != 0) {
      return;
    }
    Snapshot snapshot = engine.snapshot();
    QueueSimulation.Result planned =
        new QueueSimulation(settings, Explainer.WORK)
            .run(snapshot, jobId, QueueSimulation.Lengths.LIMITS, nowMillis);
    RunTimeModel model = modelTrainer.model();
    model
        .guess(
            new QueueSimulation(settings, 2 * Explainer.WORK),
            snapshot,
            requireNonNull(snapshot.jobs().get(jobId)),
            nowMillis)
        .filter(_ -> planned.started())
        .ifPresent(
            guess -> {
              modelTrainer.noteGuess(jobId, guess);
              open.put(
                  jobId,
                  new Open(
                      planned.millis(),
                      model
                          .likely(guess)
                          .notBefore(nowMillis + 1000)
                          .by(planned.millis(), model.expectsNewJobs())));
            });
  }

  void started(long jobId, long nowMillis) {
    modelTrainer.noteStart(jobId, nowMillis);
    Open one = open.remove(jobId);
    if (one != null) {
      LikelyStart likely = one.likely();
      closed.add(
          new Closed(
              Math.abs(one.plannedMillis() - nowMillis) / 1000.0,
              Math.abs(likely.millis() - nowMillis) / 1000.0,
              (likely.lateMillis() - likely.earlyMillis()) / 1000.0,
              likely.earlyMillis() <= nowMillis && nowMillis <= likely.lateMillis()));
    }
  }

  void ended(JobSpec spec, long runMillis) {
    if (every > 0) {
      modelTrainer.noteRun(spec, runMillis);
    }
  }

  /** How many jobs have an estimate. Those too deep in the queue to follow have none. */
  public int count() {
    return closed.size();
  }

  public long asked() {
    return every == 0 ? 0 : Math.ceilDiv(waited, every);
  }

  public double medianPlannedErrorSeconds() {
    return median(Closed::plannedError);
  }

  public double medianLikelyErrorSeconds() {
    return median(Closed::likelyError);
  }

  public double medianWidthSeconds() {
    return median(Closed::width);
  }

  /** The part of the starts that lay within their range. */
  public double coverage() {
    return (double) closed.stream().filter(Closed::covered).count() / Math.max(1, closed.size());
  }

  private double median(ToDoubleFunction<Closed> value) {
    return closed.stream()
        .mapToDouble(value)
        .sorted()
        .skip(closed.size() / 2)
        .findFirst()
        .orElse(0);
  }
}
