package dev.allot.agent;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** What this machine has, or this container may use. */
public final class Host {
  private Host() {}

  public static int cpus() {
    return Runtime.getRuntime().availableProcessors();
  }

  public static long memoryMib() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
        >> 20;
  }
}
