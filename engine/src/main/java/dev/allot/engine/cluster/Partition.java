package dev.allot.engine.cluster;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of nodes with a queue and limits. Times are in seconds, and 0 means that none is set.
 *
 * @param nodes the members as the administrator wrote them
 * @param members their names, or null for every node
 */
public record Partition(
    String name,
    String nodes,
    @Nullable Set<String> members,
    boolean isDefault,
    long defaultSeconds,
    long maxSeconds,
    long defaultMemoryPerCpuMib) {

  public boolean contains(String node) {
    return members == null || members.contains(node);
  }

  /** Whether a job may have this time limit, where 0 is none. */
  public boolean allows(long limitSeconds) {
    return maxSeconds == 0 || (limitSeconds > 0 && limitSeconds <= maxSeconds);
  }

  Partition notDefault() {
    return new Partition(
        name, nodes, members, false, defaultSeconds, maxSeconds, defaultMemoryPerCpuMib);
  }
}
