package dev.allot.nodes.core;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.allot.api.v1.Block;
import dev.allot.api.v1.Switch;
import dev.allot.api.v1.Topology;
import dev.allot.slurm.values.HostList;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says where a topology and the inventory disagree. */
public final class TopologyWarnings {
  private static final int MAX_LIST_CHARACTERS = 1000;

  private TopologyWarnings() {}

  /** The topology, with its warnings for a cluster of these nodes. */
  public static Topology added(Topology topology, Set<String> nodes) {
    if (topology.getKindCase() == Topology.KindCase.KIND_NOT_SET) {
      return topology;
    }
    Set<String> named =
        Stream.of(
                topology.getTree().getSwitchesList().stream().map(Switch::getNodes),
                topology.getBlocks().getBlocksList().stream().map(Block::getNodes),
                Stream.of(topology.getGrid().getNodes()))
            .flatMap(lists -> lists)
            .flatMap(list -> HostList.expand(list).stream())
            .collect(Collectors.toSet());
    Topology.Builder shown = topology.toBuilder();
    warn(shown, "The topology names nodes that the cluster lacks: ", Sets.difference(named, nodes));
    warn(
        shown,
        "The cluster has nodes that the topology leaves out: ",
        Sets.difference(nodes, named));
    return shown.build();
  }

  private static void warn(Topology.Builder topology, String what, Set<String> names) {
    if (!names.isEmpty()) {
      String list = HostList.compress(names.stream().sorted(HostList.ORDER).toList());
      topology.addWarnings(what + Ascii.truncate(list, MAX_LIST_CHARACTERS, "..."));
    }
  }
}
