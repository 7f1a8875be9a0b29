package dev.allot.engine.jobs;

import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of a job on its nodes.
 *
 * @param startMillis by the node's clock once the start is confirmed; until then, when it was
 *     placed
 * @param paths null until the node confirms the start, and only a confirmed run is charged
 * @param charges how many intervals have been charged, the last up to {@code chargedUntilMillis}
 */
public record Run(
    List<Share> shares,
    long startMillis,
    @Nullable Paths paths,
    long chargedUntilMillis,
    int charges) {
  public Run {
    shares = List.copyOf(shares);
  }

  /** A run that its node has not yet confirmed. */
  public static Run placed(List<Share> shares, long nowMillis) {
    return new Run(shares, nowMillis, null, nowMillis, 0);
  }

  public boolean isConfirmed() {
    return paths != null;
  }

  public Run confirmed(long millis, Paths realPaths) {
    return new Run(shares, millis, realPaths, millis, 0);
  }

  public Run chargedUntil(long millis) {
    return new Run(shares, startMillis, paths, millis, charges + 1);
  }

  /** What the run holds on all its nodes together. */
  public Resources held() {
    return shares.stream().map(Share::held).reduce(Resources.NONE, Resources::plus);
  }
}
