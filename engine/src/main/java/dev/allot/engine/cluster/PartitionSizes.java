package dev.allot.engine.cluster;

import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the nodes of each partition have in all, worked out when it is first asked for. Any thread
 * may ask.
 */
public final class PartitionSizes {
  /**
   * The nodes of a partition.
   *
   * @param name that of the first partition that has just these nodes
   * @param capacity with the count of nodes under {@link Limits#NODES}
   */
  public record Pool(String name, Resources capacity) {}

  private final Policy policy;
  private final List<Node> nodes;
  private final Map<String, Pool> pools = new ConcurrentHashMap<>();
  private final Map<List<String>, Boolean> overlaps = new ConcurrentHashMap<>();

  public PartitionSizes(Policy policy, List<Node> nodes) {
    this.policy = policy;
    this.nodes = nodes;
  }

  public Pool of(Partition partition) {
    return pools.computeIfAbsent(partition.name(), _ -> measure(partition));
  }

  /** Whether the partitions of these names have a node in common. */
  public boolean overlap(String one, String other) {
    return overlaps.computeIfAbsent(
        List.of(one, other),
        names -> {
          List<Partition> both =
              names.stream().flatMap(name -> policy.partition(name).stream()).toList();
          return nodes.stream()
              .anyMatch(
                  node ->
                      both.stream()
                          .allMatch(partition -> partition.contains(node.name(), node.backend())));
        });
  }

  private Pool measure(Partition partition) {
    Resources sum = Resources.NONE;
    long count = 0;
    for (Node node : nodes) {
      if (partition.contains(node.name(), node.backend())) {
        sum = sum.plus(node.capacity());
        count++;
      }
    }
    Partition first =
        policy.partitions().stream()
            .filter(
                other ->
                    Objects.equals(other.members(), partition.members())
                        && other.backendName().equals(partition.backendName()))
            .findFirst()
            .orElse(partition);
    return new Pool(first.name(), sum.plus(Limits.NODES, count));
  }
}
