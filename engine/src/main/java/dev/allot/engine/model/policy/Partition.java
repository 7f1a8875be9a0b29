package dev.allot.engine.model.policy;

import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.resources.Backend;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of nodes with a queue and limits. Times are in seconds, and 0 means that none is set.
 *
 * @param members the nodes' names, or null for every node
 * @param allowedQos any if empty
 * @param paused whether it takes jobs and starts none
 * @param billing if present, its jobs count in the ranks by these weights
 * @param containers present if its jobs run in containers
 * @param backendName the name of the backend that runs its jobs; empty for the site's own nodes
 * @param qos the QOS whose limits hold for all its jobs, or empty
 * @param closed whether it takes no new jobs
 */
@RecordBuilder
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
    String backendName,
    Sizing sizing,
    String qos,
    Set<String> deniedQos,
    boolean requiresReservation,
    boolean closed)
    implements PartitionBuilder.With {

  /**
   * How its jobs run as pods.
   *
   * @param image for a job that names none
   * @param podTemplate a name, or empty
   * @param supervised whether the script runs once under a supervisor, and not bare on every pod
   */
  public record Containers(String image, String podTemplate, boolean supervised) {}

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
        "",
        Sizing.NONE,
        "",
        Set.of(),
        false,
        false);
  }

  public long maxSecondsFor(Qos own) {
    return own.has(Qos.Flag.OVER_PARTITION_MAX_TIME) ? 0 : maxSeconds;
  }

  public int maxNodesFor(Qos own) {
    return own.has(Qos.Flag.OVER_PARTITION_MAX_NODES) ? 0 : maxNodes;
  }

  public int minNodesFor(Qos own) {
    return own.has(Qos.Flag.OVER_PARTITION_MIN_NODES) ? 0 : sizing.minNodes();
  }

  public boolean contains(String node, Backend backend) {
    return (members == null || members.contains(node))
        && runsOn(backend)
        && (containers == null || !backend.unfitPodTemplates().contains(containers.podTemplate()));
  }

  /** Its backend among these, if that is there and lacks the capability. */
  public Optional<Backend> backendWithout(Backend.Capability capability, List<Backend> backends) {
    return backends.stream()
        .filter(this::runsOn)
        .map(this::asUsed)
        .filter(one -> !one.can(capability))
        .findFirst();
  }

  /** A backend with only what it can do for this partition's jobs. */
  public Backend asUsed(Backend backend) {
    return containers == null || containers.supervised()
        ? backend
        : new Backend(
            backend.kind(),
            backend.name(),
            Set.of(Backend.Capability.CONTAINERS),
            backend.unfitPodTemplates());
  }

  /**
   * A partition has one backend: the one of its name, which runs containers only if the partition
   * does.
   */
  private boolean runsOn(Backend backend) {
    return backend.name().equals(backendName)
        && backend.can(Backend.Capability.CONTAINERS) == (containers != null);
  }
}
