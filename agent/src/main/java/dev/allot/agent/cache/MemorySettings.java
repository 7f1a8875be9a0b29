package dev.allot.agent.cache;

import dev.allot.api.v1.MemorySystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An agent's settings for memory bandwidth, the cache and reserved memory.
 *
 * @param bandwidthMb 0 to take the calibration in the spool, if there is one
 * @param resctrl the tree through which it divides the cache, if it may
 * @param reservedMib what it keeps for the system, beyond the memory that it offers
 */
public record MemorySettings(long bandwidthMb, @Nullable ResctrlFiles resctrl, long reservedMib) {
  public static final MemorySettings NONE = new MemorySettings(0, null, 0);
  public static final long MAX_BANDWIDTH_MB = 1_000_000_000;

  /** The file of the spool that holds the calibration, in MB/s. */
  static final String CALIBRATION = "bandwidth";

  static final Path CACHES = Path.of("/sys/devices/system/cpu/cpu0/cache");

  public MemorySettings {
    if (bandwidthMb < 0 || bandwidthMb > MAX_BANDWIDTH_MB) {
      throw new IllegalArgumentException(
          "--bandwidth takes MB/s from 1 to %,d, as \"allot node calibrate\" prints them."
              .formatted(MAX_BANDWIDTH_MB));
    }
  }

  /** A node offers nothing until it has a bandwidth or resctrl. */
  public MemorySystem offered(Path spool, @Nullable Resctrl tree) throws IOException {
    long bandwidth = bandwidthMb > 0 ? bandwidthMb : calibrated(spool.resolve(CALIBRATION));
    int ways = tree != null ? tree.ways() : bandwidth > 0 ? LastLevelCache.read(CACHES).ways() : 0;
    return MemorySystem.newBuilder()
        .setBandwidthMb(bandwidth)
        .setCacheWays(ways)
        .setReservedMib(reservedMib)
        .setCacheEnforced(tree != null)
        .build();
  }

  private static long calibrated(Path file) throws IOException {
    String text = Files.exists(file) ? Files.readString(file).strip() : "0";
    if (!text.matches("\\d{1,9}")) {
      throw new IOException(
          "%s holds no number of MB/s. Run \"allot node calibrate\" again, or remove it."
              .formatted(file));
    }
    return Long.parseLong(text);
  }
}
