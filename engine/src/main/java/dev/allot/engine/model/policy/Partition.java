package dev.allot.engine.model.policy;

import dev.allot.engine.model.jobs.Rank;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of nodes with a queue and limits. Times are in seconds, and 0 means that none is set.
 *
 * @param members the nodes' names, or null for every node
 * @param allowedQos any if empty
 * @param paused whether it takes jobs and starts none
 * @param billing if present, its jobs count in the ranks by these weights
 * @param containers present if its jobs run as pods
 * @param manager the other resource manager that runs its jobs, or empty
 */
public record Partition(
    String name,
    @Nullable Set<String> members,
    boolean isDefault,
    long defaultSeconds,
    long maxSeconds,
    long defaultMemoryPerCpuMib,
    int maxNodes,
    AccessList access,
    Set<String> allowedQos,
    Rank rank,
    boolean paused,
    @Nullable Billing billing,
    @Nullable Containers containers,
    Sharing sharing,
    String manager) {
  /** The feature that the node service gives to nodes that run pods. */
  public static final String POD_FEATURE = "kubernetes";

  /** Before a manager's name, the feature that the node service gives to its nodes. */
  public static final String MANAGER_FEATURE = "manager:";

  /** The image of a job that names none, and the name of the template of pods, or empty. */
  public record Containers(String image, String podTemplate) {}

  /** A partition with no limits. */
  public static Partition open(
      String name, @Nullable Set<String> members, boolean isDefault, Rank rank) {
    return new Partition(
        name,
        members,
        isDefault,
        0,
        0,
        0,
        0,
        AccessList.EVERYONE,
        Set.of(),
        rank,
        false,
        null,
        null,
        Sharing.DEFAULT,
        "");
  }

  public Partition with(Sharing other) {
    return new Partition(
        name,
        members,
        isDefault,
        defaultSeconds,
        maxSeconds,
        defaultMemoryPerCpuMib,
        maxNodes,
        access,
        allowedQos,
        rank,
        paused,
        billing,
        containers,
        other,
        manager);
  }

  /** The nodes of agents, of Kubernetes and of each other manager never share a partition. */
  public boolean contains(String node, Collection<String> features) {
    return (members == null || members.contains(node))
        && features.contains(POD_FEATURE) == (containers != null)
        && (manager.isEmpty()
            ? features.stream().noneMatch(one -> one.startsWith(MANAGER_FEATURE))
            : features.contains(MANAGER_FEATURE + manager));
  }
}
