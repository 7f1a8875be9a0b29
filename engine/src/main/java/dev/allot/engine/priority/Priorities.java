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
   * What a job has before it has waited at all.
   *
   * @param basePriority the points without those for being small or short
   * @param precedence the points that go before all others where shares come first
   */
  public record Base(double points, double basePriority, double precedence) {}

  private static final double LOG_MOST_CPUS = StrictMath.log(1_000_000);
  private static final double LOG_LONGEST = StrictMath.log(JobSpec.HORIZON_SECONDS);
  private static final double LOG_MOST_EXPANSION = StrictMath.log(10_000);
  private static final String FAIR_SHARE = "fairShare";
  private static final String PARTITION = "partition";
  private static final String QOS = "qos";
  private static final String SIZE = "size";
  private static final String BREVITY = "brevity";

  private final Policy policy;
  private final PriorityWeights weights;
  private final double highestPartition;
  private final double highestQos;
  private final double fullAgeMillis;
  private final @Nullable FairShareRankings shares;

  /** With everyone's fair share even. */
  public Priorities(Policy policy) {
    this.shares = null;
    this.policy = policy;
    this.weights = policy.weights();
    this.highestPartition = highest(policy.partitions().stream().map(Partition::rank));
    this.highestQos = highest(policy.qos().stream().map(Qos::rank));
    this.fullAgeMillis = Math.max(1, weights.maxAgeSeconds() * 1000);
  }

  private Priorities(Priorities base, FairShareRankings shares, long fullAgeMillis) {
    this.shares = shares;
    this.policy = base.policy;
    this.weights = base.weights;
    this.highestPartition = base.highestPartition;
    this.highestQos = base.highestQos;
    this.fullAgeMillis = Math.max(1, fullAgeMillis);
  }

  /**
   * These priorities with some fair-share ranks. Age counts in full at the overtaking limit, unless
   * the site sets another time.
   */
  public Priorities under(FairShareRankings ranks, long overtakingMillis) {
    return new Priorities(
        this,
        ranks,
        weights.maxAgeSeconds() > 0 ? weights.maxAgeSeconds() * 1000 : overtakingMillis);
  }

  public FairShareRankings shares() {
    return requireNonNull(shares);
  }

  /** Whether one job's start can change the order of the others. */
  public boolean followShares() {
    return shares != null && shares.accounts().areEnforced() && weights.fairShare() > 0;
  }

  public boolean putSharesFirst() {
    return weights.sharesFirst() && followShares();
  }

  /** The points that a job's fair share gives beyond an even one. */
  public double sharePoints(@Nullable Association member, Ranking ranking) {
    return shares == null
        ? 0
        : (shares.factor(member, ranking) - FairShareRankings.EVEN) * weights.fairShare();
  }

  public List<Factor> factors(JobSpec spec, Rank partition, Rank qos, long waitMillis) {
    double size = Math.min(1, StrictMath.log((double) spec.request().leastCpus()) / LOG_MOST_CPUS);
    double length =
        Math.min(
            1, StrictMath.log(JobSpec.plannedMillis(spec.limitSeconds()) / 1000.0) / LOG_LONGEST);
    return List.of(
        new Factor("age", age(waitMillis), weights.age()),
        new Factor(FAIR_SHARE, fairShare(spec), weights.fairShare()),
        new Factor(SIZE, weights.favourLarge() ? size : 1 - size, weights.size()),
        new Factor(BREVITY, 1 - length, weights.brevity()),
        new Factor("expansion", expansion(spec, waitMillis), weights.expansion()),
        new Factor(PARTITION, partition.priority() / highestPartition, weights.partition()),
        new Factor(QOS, qos.priority() / highestQos, weights.qos()));
  }

  public Base base(JobSpec spec, Rank partition, Rank qos) {
    double points = -(double) spec.nice();
    double basePriority = points;
    double precedence = Math.max(0, points);
    for (Factor factor : factors(spec, partition, qos, 0)) {
      boolean forSmallness =
          factor.name().equals(BREVITY) || (factor.name().equals(SIZE) && !weights.favourLarge());
      points += factor.points();
      basePriority += forSmallness ? 0 : factor.points();
      precedence +=
          List.of(FAIR_SHARE, PARTITION, QOS).contains(factor.name()) ? factor.points() : 0;
    }
    return new Base(points, basePriority, precedence);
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
