package dev.allot.engine.model.policy;

/**
 * The points that each factor of a job's priority gives when it is 1.
 *
 * @param favourLarge whether the size factor grows with a job's CPUs instead of shrinking
 * @param maxAgeSeconds the wait at which the age factor reaches 1; 0 for the overtaking limit (see
 *     {@link Backfill})
 * @param sharesFirst with accounts, whether size, brevity, waiting and a positive nice value order
 *     only jobs whose other points are equal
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
    long maxAgeSeconds,
    boolean sharesFirst) {

  public static final PriorityWeights DEFAULT =
      new PriorityWeights(2000, 100_000, 3000, 10_000, 0, 10_000, 100_000, false, 0, true);
  public static final PriorityWeights ARRIVAL_ORDER =
      new PriorityWeights(0, 0, 0, 0, 0, 0, 0, false, 0, false);
  public static final PriorityWeights SHORTEST_FIRST =
      new PriorityWeights(0, 0, 0, 10_000, 0, 0, 0, false, 0, false);
}
