package dev.allot.mapping;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.slurm.values.HostList;
import java.util.List;

/** Converts a topology that the node service has checked. */
public final class TopologyMessages {
  private TopologyMessages() {}

  public static Topology topology(dev.allot.api.v1.Topology message) {
    return switch (message.getKindCase()) {
      case TREE ->
          new Topology.Tree(
              message.getTree().getSwitchesList().stream()
                  .map(
                      one ->
                          new Topology.Switch(
                              one.getName(), names(one.getNodes()), names(one.getSwitches())))
                  .toList());
      case BLOCKS ->
          new Topology.Blocks(
              message.getBlocks().getBlocksList().stream()
                  .map(block -> names(block.getNodes()))
                  .toList(),
              message.getBlocks().getSizesList());
      case GRID ->
          new Topology.Grid(
              message.getGrid().getSizesList(),
              message.getGrid().getWraps(),
              names(message.getGrid().getNodes()),
              !message.getGrid().getRowOrder());
      case KIND_NOT_SET -> Topology.FLAT;
    };
  }

  private static List<String> names(String hostList) {
    return hostList.isEmpty() ? List.of() : HostList.expand(hostList);
  }
}
