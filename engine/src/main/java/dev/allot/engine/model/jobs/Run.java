package dev.allot.engine.model.jobs;

import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import io.soabase.recordbuilder.core.RecordBuilder;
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
 * @param billing what it holds by its partition's billing weights, if that had any when it started
 */
@RecordBuilder
public record Run(
    String partition,
    List<NodeAllocation> parts,
    long limitSeconds,
    long startMillis,
    @Nullable JobPaths paths,
    long chargedUntilMillis,
    int charges,
    @Nullable Eviction eviction,
    boolean suspended,
    long suspendedMillis,
    @Nullable Long billing)
    implements RunBuilder.With {

  /** When and how a run gives way to a job. */
  public record Eviction(long forJob, Rank.Preemption how, long atMillis) {
    /** In place of a job: an administrator suspended it, and has not let it go on. */
    public static final long FOR_ADMINISTRATOR = -1;

    /** In place of a job: an administrator has let it go on, and it waits for its CPUs. */
    public static final long FOR_NO_ONE = 0;
  }

  public Run {
    parts = List.copyOf(parts);
  }

  /** A run that its node has not yet confirmed. */
  public static Run placed(
      String partition, List<NodeAllocation> parts, long limitSeconds, long nowMillis) {
    return new Run(
        partition, parts, limitSeconds, nowMillis, null, nowMillis, 0, null, false, 0, null);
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
    for (NodeAllocation allocation : parts) {
      sum = sum.plus(allocation.held());
    }
    return sum;
  }

  /** Its billing, which without weights is its CPUs. */
  public long billed() {
    return billing == null ? held().get(Resources.CPU) : billing;
  }

  public Run confirmed(long millis, JobPaths realPaths) {
    return with()
        .startMillis(millis)
        .paths(realPaths)
        .chargedUntilMillis(millis)
        .charges(0)
        .build();
  }

  public Run chargedUntil(long millis) {
    return with().chargedUntilMillis(millis).charges(charges + 1).build();
  }

  public Run resumed(long nowMillis) {
    return with()
        .chargedUntilMillis(nowMillis)
        .eviction(null)
        .suspended(false)
        .suspendedMillis(suspendedMillis + nowMillis - chargedUntilMillis)
        .build();
  }

  /**
   * Takes the suspended time that its node measured in place of the scheduler's estimate, which is
   * wrong if the clock was set or the job ran on. The last charge then settles the difference.
   */
  public Run measured(long stoodStillMillis) {
    return with()
        .chargedUntilMillis(chargedUntilMillis - suspendedMillis + stoodStillMillis)
        .suspended(false)
        .suspendedMillis(stoodStillMillis)
        .build();
  }
}
