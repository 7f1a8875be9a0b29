package dev.allot.engine.model.policy;

/**
 * The points that each factor of a job's priority gives when it is 1.
 *
 * @param favourLarge whether the size factor grows with a job's CPUs instead of shrinking
 * @param maxAgeSeconds the wait at which the age factor reaches 1; 0 for the overtaking limit (see
 *     {@link Backfill})
 */
public record PriorityWeights(
    long age,
    long fairShare,
    long size,
    long brevity,
    long expansion,
    long partition,
    long qos,
    boolean favourLarge,
    long maxAgeSeconds) {

  public static final PriorityWeights DEFAULT =
      new PriorityWeights(5000, 5000, 8000, 15_000, 0, 10_000, 100_000, false, 0);
  public static final PriorityWeights ARRIVAL_ORDER =
      new PriorityWeights(0, 0, 0, 0, 0, 0, 0, false, 0);
  public static final PriorityWeights SHORTEST_FIRST =
      new PriorityWeights(0, 0, 0, 10_000, 0, 0, 0, false, 0);
}
