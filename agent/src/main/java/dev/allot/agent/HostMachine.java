package dev.allot.agent;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;

/** Reads the CPUs, memory and address of this machine or, in a container, of the container. */
public final class HostMachine {
  private static final int DISCARD_PORT = 9;

  private HostMachine() {}

  public static int cpus() {
    return Runtime.getRuntime().availableProcessors();
  }

  public static long memoryMib() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
        >> 20;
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
