package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.accounts.Holder;
import dev.allot.engine.model.resources.Limits;

/**
 * One limit that a job is under.
 *
 * @param amount the most or, for a least size, the least; times seconds if its kind is of time
 * @param decays whether what was spent of it fades, if it is a budget
 * @param refuses whether a job that breaks it all by itself is refused
 */
public record Limit(
    Holder holder,
    Limits.Kind kind,
    String resource,
    long amount,
    boolean decays,
    boolean refuses) {
  boolean isWallTime() {
    return kind == Limits.Kind.TIME_PER_JOB && resource.equals(Limits.RUNNING);
  }

  /** Slurm's word for a job that waits because of it. */
  public String word() {
    return LimitWords.word(this);
  }
}
