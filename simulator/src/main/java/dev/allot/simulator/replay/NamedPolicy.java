package dev.allot.simulator.replay;

import dev.allot.engine.policy.Backfill;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.policy.Weights;
import java.util.Locale;

/** The policies that can be replayed. Each is only settings of the one engine. */
public enum NamedPolicy {
  /** Arrival order, with backfill around the job at the head. */
  EASY(Weights.ARRIVAL_ORDER, Backfill.EASY),
  /** As EASY, but the shortest jobs are tried first for the gaps. */
  SJBF(Weights.SHORTEST_FIRST, Backfill.OLDEST_FIRST),
  /** What a new cluster runs. */
  DEFAULT(Weights.DEFAULT, Backfill.DEFAULT);

  @SuppressWarnings("ImmutableEnumChecker") // Both are records of numbers.
  private final Weights weights;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Backfill backfill;

  NamedPolicy(Weights weights, Backfill backfill) {
    this.weights = weights;
    this.backfill = backfill;
  }

  public Policy policy() {
    return Policy.plain(weights, backfill);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
