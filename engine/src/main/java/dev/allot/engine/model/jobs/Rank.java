package dev.allot.engine.model.jobs;

/**
 * The priority, tier and preemption settings of a partition or a QOS.
 *
 * @param priority its factor is this over the highest of its kind
 * @param tier jobs of a higher tier go first whatever their priority, and may preempt lower ones
 * @param preemption what is done to its jobs when a higher tier needs their nodes
 * @param graceSeconds how long such a job may still run
 */
public record Rank(int priority, int tier, Preemption preemption, long graceSeconds) {
  public static final Rank PLAIN = new Rank(0, 0, Preemption.OFF, 0);

  /** How a job gives way. */
  public enum Preemption {
    OFF,
    REQUEUE,
    CANCEL,
    /** Its processes are stopped. It frees its CPUs, and keeps all else. */
    SUSPEND
  }
}
