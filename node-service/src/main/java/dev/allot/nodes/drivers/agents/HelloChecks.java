package dev.allot.nodes.drivers.agents;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.v1.NodeSystem;
import dev.allot.nodes.spi.Machine;
import dev.allot.nodes.spi.ReportChecks;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;

/** Checks what an agent reports about its node and its runs. */
final class HelloChecks {

  private static final int MAX_CPUS = 65_536;
  private static final long MAX_MEMORY_MIB = 1L << 30;
  private static final long MAX_BANDWIDTH_MB = 1_000_000_000;
  private static final int MAX_WAYS = 1024;
  private static final int MAX_GPUS = 1024;
  private static final int MAX_BOOT_CHARACTERS = 128;

  private HelloChecks() {}

  static Machine machine(String tokenNode, Hello hello) {
    if (!hello.getNode().equals(tokenNode)) {
      throw ApiErrors.denied(
          "The token or certificate is for the node %s, not %s."
              .formatted(ApiErrors.quote(tokenNode), ApiErrors.quote(hello.getNode())));
    }
    requireRange("cpus", hello.getCpus(), 1, MAX_CPUS);
    requireRange("sockets", hello.getSockets(), 0, MAX_CPUS);
    requireRange("coresPerSocket", hello.getCoresPerSocket(), 0, MAX_CPUS);
    requireRange("threadsPerCore", hello.getThreadsPerCore(), 0, MAX_CPUS);
    requireRange("memoryMib", hello.getMemoryMib(), 1, MAX_MEMORY_MIB);
    requireRange(
        "memorySystem.bandwidthMb", hello.getMemorySystem().getBandwidthMb(), 0, MAX_BANDWIDTH_MB);
    requireRange("memorySystem.cacheWays", hello.getMemorySystem().getCacheWays(), 0, MAX_WAYS);
    requireRange(
        "memorySystem.reservedMib", hello.getMemorySystem().getReservedMib(), 0, MAX_MEMORY_MIB);
    requireRange("gpus", hello.getGpuTypesCount(), 0, MAX_GPUS);
    for (String type : hello.getGpuTypesList()) {
      if (!type.isEmpty()) {
        Names.name("gpuTypes", type);
      }
    }
    hello.getRunsList().forEach(ReportChecks::check);
    return new Machine(
        Names.name("node", hello.getNode()),
        AgentDriver.BACKEND,
        Names.name("spoolId", hello.getSpoolId()),
        Names.text("boot", hello.getBoot(), MAX_BOOT_CHARACTERS),
        hello.getCpus(),
        hello.getMemoryMib(),
        hello.getGpuTypesList(),
        hello.getEnforcement(),
        new Machine.Layout(
            hello.getSockets(), hello.getCoresPerSocket(), hello.getThreadsPerCore()),
        hello.getMemorySystem());
  }

  private static void requireRange(String field, long value, long least, long most) {
    if (value < least || value > most) {
      throw ApiErrors.invalid(field, "is %,d. Give %,d to %,d.".formatted(value, least, most));
    }
  }

  static boolean canBeShown(NodeSystem system) {
    return system.getSerializedSize() <= 1024
        && Timestamps.isValid(system.getBootTime())
        && Timestamps.isValid(system.getAgentStartTime())
        && Durations.isValid(system.getKillGrace())
        && Double.isFinite(system.getCpuLoad());
  }
}
