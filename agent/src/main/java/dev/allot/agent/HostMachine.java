package dev.allot.agent;

import com.sun.management.OperatingSystemMXBean;
import dev.allot.agent.limits.AmdGpus;
import dev.allot.agent.limits.Gpu;
import dev.allot.agent.limits.NvidiaSmi;
import dev.allot.agent.limits.SearchPath;
import dev.allot.api.v1.NodeSystem;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Reads the CPUs, memory and address of this machine or, in a container, of the container. */
public final class HostMachine {
  private static final int DISCARD_PORT = 9;

  private HostMachine() {}

  public static int cpus() {
    return Runtime.getRuntime().availableProcessors();
  }

  static List<Gpu> gpus() {
    return Stream.concat(
            NvidiaSmi.discover(SearchPath.own()).stream(),
            AmdGpus.OF_THIS_MACHINE.discover().stream())
        .toList();
  }

  public static long memoryMib() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
        >> 20;
  }

  /** What stays the same for as long as an agent runs. */
  static NodeSystem system(String version, Duration killGrace) {
    String architecture = System.getProperty("os.arch");
    NodeSystem.Builder system =
        NodeSystem.newBuilder()
            .setVersion(version)
            .setArchitecture(architecture.equals("amd64") ? "x86_64" : architecture)
            .setOperatingSystem(
                System.getProperty("os.name") + " " + System.getProperty("os.version"));
    system.getAgentStartTimeBuilder().setSeconds(Instant.now().getEpochSecond());
    system.getKillGraceBuilder().setSeconds(killGrace.toSeconds());
    try (Stream<String> lines = Files.lines(Path.of("/proc/stat"))) {
      lines
          .filter(line -> line.startsWith("btime "))
          .forEach(
              line ->
                  system
                      .getBootTimeBuilder()
                      .setSeconds(Long.parseLong(line.substring("btime ".length()))));
    } catch (IOException _) {
      // Only Linux has the file.
    }
    return system.build();
  }

  /** What changes from one heartbeat to the next. */
  static NodeSystem load() {
    OperatingSystemMXBean machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return NodeSystem.newBuilder()
        .setCpuLoad(Math.max(0, machine.getSystemLoadAverage()))
        .setFreeMemoryMib(machine.getFreeMemorySize() >> 20)
        .build();
  }

  /** What jobs leave to the system by default: 5%, from 1 to 8 GiB, but at most a quarter. */
  public static long reservedMib(long totalMib) {
    return Math.min(Math.clamp(totalMib / 20, 1 << 10, 8 << 10), totalMib / 4);
  }

  /**
   * The address from which this host reaches a service, and so the one that the cluster's other
   * hosts most likely reach. Nothing is sent.
   */
  static InetAddress addressTowards(String hostAndPort) throws IOException {
    try (DatagramChannel probe = DatagramChannel.open()) {
      InetAddress service = InetAddress.getByName(hostAndPort.replaceFirst(":\\d+$", ""));
      probe.connect(new InetSocketAddress(service, DISCARD_PORT));
      return ((InetSocketAddress) probe.getLocalAddress()).getAddress();
    }
  }
}
