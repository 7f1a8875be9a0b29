package dev.allot.engine.explain.estimates;

import dev.allot.engine.model.jobs.JobSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * Builds the {@link RunTimeModel} from the jobs that start and end. One thread at a time may use
 * it.
 */
public final class ModelTrainer {
  private static final int RUNS_PER_USER = 20;
  private static final int RECENT_RUNS = 50;
  private static final int MAX_USERS = 20_000;
  private static final int ERRORS_PER_KIND = 400;
  private static final int MAX_OPEN_GUESSES = 100_000;

  private final SequencedMap<String, List<RunTimes.Past>> byUser = new LinkedHashMap<>();
  private final List<List<Double>> errors =
      new ArrayList<>(Collections.nCopies(RawEstimate.KINDS, List.of()));
  private final SequencedMap<Long, RawEstimate> open = new LinkedHashMap<>();
  private List<RunTimes.Past> recent = List.of();

  /** Keeps the first guess for a job until it is known how that turned out. */
  public void noteGuess(long jobId, RawEstimate rawEstimate) {
    open.putIfAbsent(jobId, rawEstimate);
    if (open.size() > MAX_OPEN_GUESSES) {
      open.pollFirstEntry();
    }
  }

  public void noteStart(long jobId, long startMillis) {
    RawEstimate rawEstimate = open.remove(jobId);
    if (rawEstimate != null) {
      errors.set(
          rawEstimate.kind(),
          appended(
              errors.get(rawEstimate.kind()), rawEstimate.error(startMillis), ERRORS_PER_KIND));
    }
  }

  /** For a job that has been held or cancelled, whose start would say nothing of its guess. */
  public void forget(long jobId) {
    open.remove(jobId);
  }

  public void noteRun(JobSpec spec, long runMillis) {
    RunTimes.Past past = RunTimes.Past.of(spec, runMillis);
    recent = appended(recent, past, RECENT_RUNS);
    byUser.putLast(
        spec.owner(), appended(byUser.getOrDefault(spec.owner(), List.of()), past, RUNS_PER_USER));
    if (byUser.size() > MAX_USERS) {
      byUser.pollFirstEntry();
    }
  }

  public RunTimeModel model() {
    return new RunTimeModel(new RunTimes(Map.copyOf(byUser), recent), List.copyOf(errors));
  }

  private static <T> List<T> appended(List<T> items, T item, int most) {
    return Stream.concat(items.stream().skip(Math.max(0, items.size() + 1 - most)), Stream.of(item))
        .toList();
  }
}
