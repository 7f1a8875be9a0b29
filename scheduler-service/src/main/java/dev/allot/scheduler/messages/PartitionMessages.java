package dev.allot.scheduler.messages;

import com.google.protobuf.util.Durations;
import dev.allot.engine.cluster.Partition;
import dev.allot.slurm.hosts.HostList;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts partitions. */
public final class PartitionMessages {
  public static final String ALL_NODES = "ALL";

  private PartitionMessages() {}

  /** The nodes that a host list names, or null for all. */
  public static @Nullable Set<String> members(String nodes) {
    return nodes.equalsIgnoreCase(ALL_NODES) ? null : Set.copyOf(HostList.expand(nodes));
  }

  public static dev.allot.api.v1.Partition message(Partition partition) {
    dev.allot.api.v1.Partition.Builder message =
        dev.allot.api.v1.Partition.newBuilder()
            .setName(partition.name())
            .setNodes(partition.nodes())
            .setIsDefault(partition.isDefault())
            .setDefaultMemoryPerCpuMib(partition.defaultMemoryPerCpuMib());
    if (partition.defaultSeconds() > 0) {
      message.setDefaultTime(Durations.fromSeconds(partition.defaultSeconds()));
    }
    if (partition.maxSeconds() > 0) {
      message.setMaxTime(Durations.fromSeconds(partition.maxSeconds()));
    }
    return message.build();
  }
}
