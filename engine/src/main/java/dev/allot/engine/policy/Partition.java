package dev.allot.engine.policy;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of nodes with a queue and limits. Times are in seconds, and 0 means that none is set.
 *
 * @param members the nodes' names, or null for every node
 * @param allowedQos any if empty
 * @param paused whether it takes jobs and starts none
 * @param billing if present, its jobs are charged by these weights
 */
public record Partition(
    String name,
    @Nullable Set<String> members,
    boolean isDefault,
    long defaultSeconds,
    long maxSeconds,
    long defaultMemoryPerCpuMib,
    int maxNodes,
    Access access,
    Set<String> allowedQos,
    Rank rank,
    boolean paused,
    @Nullable Billing billing) {

  /** A partition with no limits. */
  public static Partition open(
      String name, @Nullable Set<String> members, boolean isDefault, Rank rank) {
    return new Partition(
        name, members, isDefault, 0, 0, 0, 0, Access.EVERYONE, Set.of(), rank, false, null);
  }

  public boolean contains(String node) {
    return members == null || members.contains(node);
  }
}
