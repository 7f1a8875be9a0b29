package dev.allot.engine.explain.estimates;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How long recent jobs have really run. Simulations draw the run times of other jobs from these. It
 * is immutable.
 *
 * @param byUser each user's latest runs, the last at the end
 * @param recent everyone's
 */
public record RunTimes(Map<String, List<Past>> byUser, List<Past> recent) {
  /** One run that has ended. */
  public record Past(long limitMillis, long cpus, int nameHash, long runMillis) {
    static Past of(JobSpec spec, long runMillis) {
      return new Past(
          JobSpec.plannedMillis(spec.limitSeconds()),
          spec.request().leastCpus(),
          spec.name().hashCode(),
          runMillis);
    }
  }

  // How much a run counts: against the one after it, for another limit, and for another size or
  // name.
  private static final double OLDER = 0.8;
  private static final double OTHER_LIMIT = 0.15;
  private static final double OTHER_SHAPE = 0.3;

  /** What everyone's runs count together, against the owner's latest. */
  private static final double EVERYONE = 0.1;

  /** A user's next run can be guessed from so many with the same limit, or so many of any kind. */
  private static final int LEAST_ALIKE = 3;

  private static final int LEAST_RUNS = 10;

  /** Until a site has had so many runs, they say little of a new user's. */
  private static final int LEAST_OF_EVERYONE = 20;

  /** What the time limit then counts for, which is more than two runs. */
  private static final double LIMIT = 2;

  /** Whether its owner's runs say much of this job's. */
  public boolean knows(JobSpec spec) {
    List<Past> own = byUser.getOrDefault(spec.owner(), List.of());
    long limit = JobSpec.plannedMillis(spec.limitSeconds());
    return own.size() >= LEAST_RUNS
        || own.stream().filter(past -> past.limitMillis == limit).count() >= LEAST_ALIKE;
  }

  /**
   * A length that is longer than the job has already run. Its owner's latest runs count most, and
   * of those the ones that asked for the same.
   *
   * @param draw from 0 to below 1; a larger one never gives a shorter length
   */
  public long length(Job job, long ranMillis, double draw) {
    Past asked = Past.of(job.spec(), 0);
    long limit = JobSpec.plannedMillis(job.presentRun().limitSeconds());
    NavigableMap<Long, Double> lengths = new TreeMap<>();
    double recency = 1;
    for (Past past : byUser.getOrDefault(job.spec().owner(), List.of()).reversed()) {
      double likeness =
          (past.limitMillis == asked.limitMillis ? 1 : OTHER_LIMIT)
              * (past.cpus == asked.cpus ? 1 : OTHER_SHAPE)
              * (past.nameHash == asked.nameHash ? 1 : OTHER_SHAPE);
      lengths.merge(scaled(past, limit), recency * likeness, Double::sum);
      recency *= OLDER;
    }
    for (Past past : recent) {
      lengths.merge(scaled(past, limit), EVERYONE / recent.size(), Double::sum);
    }
    if (recent.size() < LEAST_OF_EVERYONE && !knows(job.spec())) {
      lengths.merge(limit, LIMIT, Double::sum);
    }
    SortedMap<Long, Double> possible = lengths.tailMap(ranMillis, false);
    double left = draw * possible.values().stream().mapToDouble(Double::doubleValue).sum();
    for (Map.Entry<Long, Double> length : possible.entrySet()) {
      left -= length.getValue();
      if (left < 0) {
        return length.getKey();
      }
    }
    return limit;
  }

  /** The same part of its limit. */
  private static long scaled(Past past, long limitMillis) {
    return Math.min(
        limitMillis, Math.round((double) past.runMillis / past.limitMillis * limitMillis));
  }
}
