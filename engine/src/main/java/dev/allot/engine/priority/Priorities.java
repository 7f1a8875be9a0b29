package dev.allot.engine.priority;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.PriorityWeights;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.priority.fairshare.FairShareRankings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calculates a job's priority, which is a weighted sum of factors between 0 and 1, less its nice
 * value. The factors for size, shortness and expansion are logarithmic, so each doubling counts the
 * same.
 */
public final class Priorities {
  /** One part of a priority. */
  public record Factor(String name, double value, long weight) {
    public double points() {
      return value * weight;
    }
  }

  /**
   * What a job has in one partition before it has waited at all, with an even fair share and no
   * guess of its run time.
   *
   * @param logLimit the logarithm of its time limit in seconds
   * @param part how much of the partition it asks for
   * @param limitDays the most work that it can do, in days of the whole partition
   */
  public record Base(double points, double logLimit, double part, double limitDays) {}

  private static final double LOG_MOST_CPUS = StrictMath.log(1_000_000);
  private static final double LOG_LONGEST = StrictMath.log(JobSpec.HORIZON_SECONDS);
  private static final double LOG_MOST_EXPANSION = StrictMath.log(10_000);

  private final Policy policy;
  private final PriorityWeights weights;
  private final double highestPartition;
  private final double highestQos;
  private final double fullAgeMillis;
  private final @Nullable FairShareRankings shares;
  private final Guesses guesses;

  /** With everyone's fair share even. */
  public Priorities(Policy policy) {
    this.shares = null;
    this.guesses = Guesses.NONE;
    this.policy = policy;
    this.weights = policy.weights();
    this.highestPartition = highest(policy.partitions().stream().map(Partition::rank));
    this.highestQos = highest(policy.qos().stream().map(Qos::rank));
    this.fullAgeMillis = Math.max(1, weights.maxAgeSeconds() * 1000);
  }

  private Priorities(
      Priorities base, FairShareRankings shares, Guesses guesses, long fullAgeMillis) {
    this.guesses = guesses;
    this.shares = shares;
    this.policy = base.policy;
    this.weights = base.weights;
    this.highestPartition = base.highestPartition;
    this.highestQos = base.highestQos;
    this.fullAgeMillis = Math.max(1, fullAgeMillis);
  }

  /**
   * These priorities with some fair-share ranks and guesses of run times. Age counts in full at the
   * overtaking limit, unless the site sets another time.
   */
  public Priorities under(FairShareRankings ranks, Guesses latest, long overtakingMillis) {
    return new Priorities(
        this,
        ranks,
        latest,
        weights.maxAgeSeconds() > 0 ? weights.maxAgeSeconds() * 1000 : overtakingMillis);
  }

  public FairShareRankings shares() {
    return requireNonNull(shares);
  }

  /** Whether one job's start can change the order of the others. */
  public boolean followShares() {
    return shares != null && shares.accounts().areEnforced() && weights.fairShare() > 0;
  }

  public Guesses guesses() {
    return guesses;
  }

  /** The points that a job gains by being guessed to end before its limit. */
  public double guessPoints(JobSpec spec, Base base, long nowMillis) {
    return weights.brevity() * shortening(spec, base, nowMillis) / LOG_LONGEST;
  }

  double shortening(JobSpec spec, Base base, long nowMillis) {
    return weights.brevity() == 0
        ? 0
        : guesses.shortening(spec.owner(), payer(spec), base, nowMillis);
  }

  /** Whose allowance pays for a job's guess: its account's or, without accounts, its owner's. */
  String payer(JobSpec spec) {
    return shares != null && shares.accounts().areEnforced() ? spec.account() : spec.owner();
  }

  /** The points that a job's fair share gives beyond an even one. */
  public double sharePoints(@Nullable Association member, Ranking ranking) {
    return shares == null
        ? 0
        : (shares.factor(member, ranking) - FairShareRankings.EVEN) * weights.fairShare();
  }

  /** The parts of a job's priority in a partition that has these resources in all. */
  public List<Factor> factors(
      JobSpec spec, Rank partition, Rank qos, Resources capacity, long waitMillis, long nowMillis) {
    double shortening = shortening(spec, base(spec, partition, qos, capacity), nowMillis);
    return factors(spec, partition, qos, shortening, waitMillis);
  }

  private List<Factor> factors(
      JobSpec spec, Rank partition, Rank qos, double shortening, long waitMillis) {
    double size = Math.min(1, StrictMath.log((double) spec.request().leastCpus()) / LOG_MOST_CPUS);
    double length = (logLimit(spec) - shortening) / LOG_LONGEST;
    return List.of(
        new Factor("age", age(waitMillis), weights.age()),
        new Factor("fairShare", fairShare(spec), weights.fairShare()),
        new Factor("size", weights.favourLarge() ? size : 1 - size, weights.size()),
        new Factor("brevity", 1 - length, weights.brevity()),
        new Factor("expansion", expansion(spec, waitMillis), weights.expansion()),
        new Factor("partition", partition.priority() / highestPartition, weights.partition()),
        new Factor("qos", qos.priority() / highestQos, weights.qos()));
  }

  public Base base(JobSpec spec, Rank partition, Rank qos, Resources capacity) {
    double points = -(double) spec.nice();
    for (Factor factor : factors(spec, partition, qos, 0, 0)) {
      points += factor.points();
    }
    Request request = spec.request();
    double part =
        Math.max(
            (double) request.leastCpus() / Math.max(1, capacity.get(Resources.CPU)),
            (double) request.leastGpus() / Math.max(1, capacity.get(Resources.GPU)));
    if (request.exclusive()) {
      part =
          Math.max(part, (double) request.leastNodes() / Math.max(1, capacity.get(Limits.NODES)));
    }
    double days = JobSpec.plannedMillis(spec.limitSeconds()) / Balance.DAY_MILLIS;
    return new Base(points, logLimit(spec), part, part * days);
  }

  private static double logLimit(JobSpec spec) {
    return Math.min(
        LOG_LONGEST, StrictMath.log(JobSpec.plannedMillis(spec.limitSeconds()) / 1000.0));
  }

  /** The points that waiting adds. They never fall, so a class's oldest job is its best. */
  public double waitPoints(JobSpec spec, long waitMillis) {
    return weights.age() * age(waitMillis)
        + (weights.expansion() == 0 ? 0 : weights.expansion() * expansion(spec, waitMillis));
  }

  private double age(long waitMillis) {
    return Math.clamp(waitMillis / fullAgeMillis, 0, 1);
  }

  private static double expansion(JobSpec spec, long waitMillis) {
    double relative = (double) Math.max(0, waitMillis) / JobSpec.plannedMillis(spec.limitSeconds());
    return Math.min(1, StrictMath.log(1 + relative) / LOG_MOST_EXPANSION);
  }

  private double fairShare(JobSpec spec) {
    return shares == null ? FairShareRankings.EVEN : shares.factor(spec);
  }

  private static double highest(Stream<Rank> ranks) {
    return Math.max(1, ranks.mapToInt(Rank::priority).max().orElse(0));
  }
}
