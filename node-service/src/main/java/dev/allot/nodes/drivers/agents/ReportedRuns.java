package dev.allot.nodes.drivers.agents;

import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.platform.errors.ApiErrors;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Limits how many runs one agent may report. The leader keeps each reported run in memory, even one
 * that the scheduler never ordered.
 */
final class ReportedRuns {
  private static final int RUNS_BEYOND_CPUS = 10_000;
  private static final int MAX_MIB = 64;

  private final Map<RunId, Integer> sizes = new HashMap<>();
  private final int most;
  private long bytes;

  ReportedRuns(int cpus) {
    most = cpus + RUNS_BEYOND_CPUS;
  }

  /** Throws a status once there is more than a node can have. */
  void add(RunReport report) {
    forget(report.getId());
    sizes.put(report.getId(), report.getSerializedSize());
    bytes += report.getSerializedSize();
    if (sizes.size() > most || bytes > (long) MAX_MIB << 20) {
      throw ApiErrors.invalid(
          "runs",
          "are more than %,d, or than %d MiB of reports. Fence the node, and give its agent a new spool."
              .formatted(most, MAX_MIB));
    }
  }

  void forget(RunId id) {
    bytes -= Objects.requireNonNullElse(sizes.remove(id), 0);
  }
}
