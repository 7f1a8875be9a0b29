package dev.allot.slurm.commands.scontrol;

import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Reservation;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.FeatureSpec;
import dev.allot.slurm.values.HostList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Chooses a new reservation's nodes where they are described, by count, partition or feature, and
 * not named.
 */
public final class ReservedNodes {
  private final Optional<Integer> count;
  private final Optional<String> partition;
  private final Optional<FeatureSpec> features;

  /** Takes its keys out of the words. */
  public ReservedNodes(Assignments words) {
    count =
        words
            .take("NodeCn|t")
            .or(() -> words.take("NodeCo|unt"))
            .map(text -> Counts.parse(text, 1));
    partition = words.take("Pa|rtitionName");
    features = words.take("Fe|atures").map(FeatureSpec::parse);
  }

  public boolean areDescribed() {
    return count.isPresent() || partition.isPresent() || features.isPresent();
  }

  /**
   * Idle nodes go first. Those that are out of service, or in any other reservation that is not
   * over, are left out of a count.
   */
  public String choose(
      String named, List<Node> all, List<Partition> partitions, List<Reservation> others) {
    if (features.filter(spec -> spec.alike() || !spec.counts().isEmpty()).isPresent()) {
      throw new SyntaxException("Features takes no brackets or counts here; name the nodes");
    }
    Optional<String> within =
        partition.or(
            () ->
                partitions.stream()
                    .filter(one -> one.getIsDefault() && named.isEmpty())
                    .map(Partition::getName)
                    .findFirst());
    Set<Node> taken =
        others.stream()
            .filter(one -> count.isPresent() && one.hasNextStartTime())
            .flatMap(one -> NodeFacts.named(one.getNodes(), all).stream())
            .collect(Collectors.toSet());
    List<Node> suitable =
        NodeFacts.named(named.isEmpty() ? "ALL" : named, all).stream()
            .filter(node -> within.map(node.getPartitionsList()::contains).orElse(true))
            .filter(
                node ->
                    features
                        .map(
                            spec ->
                                spec.anyOf().stream().anyMatch(node.getFeaturesList()::containsAll))
                        .orElse(true))
            .filter(
                node -> count.isEmpty() || (node.getReason().isEmpty() && !taken.contains(node)))
            .sorted(Comparator.comparing(NodeFacts::isBusy))
            .toList();
    if (suitable.size() < count.orElse(1)) {
      throw new SyntaxException(
          "Requested nodes are busy: only "
              + suitable.size()
              + " suit the reservation; ask for fewer, or name them");
    }
    return HostList.compress(
        suitable.stream()
            .limit(count.orElse(Integer.MAX_VALUE))
            .map(Node::getName)
            .sorted(HostList.ORDER)
            .toList());
  }
}
