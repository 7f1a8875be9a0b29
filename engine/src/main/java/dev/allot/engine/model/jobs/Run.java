package dev.allot.engine.model.jobs;

import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of a job on its nodes.
 *
 * @param limitSeconds what it was granted, which may be less than the job asked for
 * @param startMillis by the node's clock once the start is confirmed; until then, when it was
 *     placed
 * @param paths null until the node confirms the start, and only a confirmed run is charged
 * @param charges how many intervals have been charged, the last up to {@code chargedUntilMillis}
 * @param eviction present from when it is chosen to give way until it has resumed
 * @param suspended whether its processes are stopped, as they have been since {@code
 *     chargedUntilMillis}
 * @param suspendedMillis how long earlier suspensions lasted; this counts neither as run time nor
 *     against the limit
 */
public record Run(
    String partition,
    List<NodeAllocation> shares,
    long limitSeconds,
    long startMillis,
    @Nullable JobPaths paths,
    long chargedUntilMillis,
    int charges,
    @Nullable Eviction eviction,
    boolean suspended,
    long suspendedMillis) {

  /** When and how a run gives way to a job. */
  public record Eviction(long forJob, Rank.Preemption how, long atMillis) {
    /** In place of a job: an administrator suspended it, and has not let it go on. */
    public static final long FOR_ADMINISTRATOR = -1;

    /** In place of a job: an administrator has let it go on, and it waits for its CPUs. */
    public static final long FOR_NO_ONE = 0;
  }

  public Run {
    shares = List.copyOf(shares);
  }

  /** A run that its node has not yet confirmed. */
  public static Run placed(
      String partition, List<NodeAllocation> shares, long limitSeconds, long nowMillis) {
    return new Run(partition, shares, limitSeconds, nowMillis, null, nowMillis, 0, null, false, 0);
  }

  public boolean isConfirmed() {
    return paths != null;
  }

  /** When its limit ends it, unless it is suspended before. */
  public long plannedEndMillis() {
    return startMillis + suspendedMillis + JobSpec.plannedMillis(limitSeconds);
  }

  /** How long it has run up to a time, which is what it is charged. */
  public long runMillis(long untilMillis) {
    long until = suspended ? Math.min(untilMillis, chargedUntilMillis) : untilMillis;
    return Math.max(0, until - startMillis - suspendedMillis);
  }

  /** What the run holds on all its nodes together. */
  public Resources held() {
    Resources sum = Resources.NONE;
    for (NodeAllocation nodeAllocation : shares) {
      sum = sum.plus(nodeAllocation.held());
    }
    return sum;
  }

  public Run confirmed(long millis, JobPaths realPaths) {
    return new Run(
        partition,
        shares,
        limitSeconds,
        millis,
        realPaths,
        millis,
        0,
        eviction,
        suspended,
        suspendedMillis);
  }

  public Run chargedUntil(long millis) {
    return new Run(
        partition,
        shares,
        limitSeconds,
        startMillis,
        paths,
        millis,
        charges + 1,
        eviction,
        suspended,
        suspendedMillis);
  }

  public Run limitedTo(long seconds) {
    return new Run(
        partition,
        shares,
        seconds,
        startMillis,
        paths,
        chargedUntilMillis,
        charges,
        eviction,
        suspended,
        suspendedMillis);
  }

  public Run evicted(@Nullable Eviction value) {
    return new Run(
        partition,
        shares,
        limitSeconds,
        startMillis,
        paths,
        chargedUntilMillis,
        charges,
        value,
        suspended,
        suspendedMillis);
  }

  /** Suspended from the time up to which it has been charged. */
  public Run stopped() {
    return new Run(
        partition,
        shares,
        limitSeconds,
        startMillis,
        paths,
        chargedUntilMillis,
        charges,
        eviction,
        true,
        suspendedMillis);
  }

  public Run resumed(long nowMillis) {
    long lost = suspendedMillis + nowMillis - chargedUntilMillis;
    return new Run(
        partition, shares, limitSeconds, startMillis, paths, nowMillis, charges, null, false, lost);
  }

  /**
   * With the time that its node saw it stand still in place of the scheduler's estimate, which a
   * step of the clock or a job that ran on makes wrong. The last charge then settles the
   * difference.
   */
  public Run measured(long stoodStillMillis) {
    long until = chargedUntilMillis - suspendedMillis + stoodStillMillis;
    return new Run(
        partition,
        shares,
        limitSeconds,
        startMillis,
        paths,
        until,
        charges,
        eviction,
        false,
        stoodStillMillis);
  }
}
