package dev.allot.simulator.replay;

import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.PriorityWeights;
import java.util.Locale;

/** The policies that --policy can name. Each is a choice of settings for the same engine. */
public enum NamedPolicy {
  /** Arrival order, with backfill around the job at the head. */
  EASY(PriorityWeights.ARRIVAL_ORDER, Backfill.EASY),
  /** As EASY, but the shortest jobs are tried first for the gaps. */
  SJBF(PriorityWeights.SHORTEST_FIRST, Backfill.OLDEST_FIRST),
  /**
   * A model of Slurm's multifactor priority with its backfill. The weights of fair share and age
   * are those of the example in Slurm's manual, and the depth is Slurm's default.
   */
  SLURM(
      new PriorityWeights(1000, 10_000, 0, 0, 0, 0, 0, true, 7 * 24 * 3600),
      Backfill.EASY.withDepth(500)),
  /** What a new cluster runs. */
  DEFAULT(PriorityWeights.DEFAULT, Backfill.DEFAULT);

  @SuppressWarnings("ImmutableEnumChecker") // Both are records of numbers.
  private final PriorityWeights priorityWeights;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Backfill backfill;

  NamedPolicy(PriorityWeights priorityWeights, Backfill backfill) {
    this.priorityWeights = priorityWeights;
    this.backfill = backfill;
  }

  public Policy policy() {
    return Policy.plain(priorityWeights, backfill);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
