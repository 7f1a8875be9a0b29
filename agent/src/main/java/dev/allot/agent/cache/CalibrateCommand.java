package dev.allot.agent.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures a node's memory bandwidth. */
@Command(
    name = "allot node calibrate",
    description =
        "Measure this node's memory bandwidth on all of its CPUs. Run it on the node, while that is idle.",
    footer = "  allot node calibrate --spool /var/spool/allot",
    sortOptions = false)
public final class CalibrateCommand implements Callable<Integer> {
  /**
   * The arrays are this many times the cache, counted once for every few CPUs, as that is how often
   * a node may have it.
   */
  private static final int TIMES_THE_CACHE = 8;

  private static final int CPUS_PER_CACHE = 8;
  private static final long LEAST_BYTES = 256L << 20;

  @Option(
      names = "--spool",
      paramLabel = "DIR",
      description =
          "Keep the figure in this spool, for its agent's next start. Default: only print it.")
  private @Nullable Path spool;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long to measure, from 1 to 600. Default: ${DEFAULT-VALUE}.")
  private int seconds = 5;

  @SuppressWarnings("UnusedVariable") // picocli reads it.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    if (seconds < 1 || seconds > 600) {
      return fail("--seconds takes 1 to 600.");
    }
    if (spool != null && !(Files.isDirectory(spool) && Files.isWritable(spool))) {
      return fail(
          "--spool %s is no folder that you can write. Name the agent's spool, as its user."
              .formatted(spool));
    }
    try {
      int cpus = Runtime.getRuntime().availableProcessors();
      LastLevelCache cache = LastLevelCache.read(MemorySettings.CACHES);
      long bytes =
          Math.max(
              LEAST_BYTES, TIMES_THE_CACHE * cache.bytes() * Math.ceilDiv(cpus, CPUS_PER_CACHE));
      long bandwidth =
          TriadBenchmark.megabytesPerSecond(
              cpus,
              Math.min(bytes, Runtime.getRuntime().maxMemory() / 2),
              Duration.ofSeconds(seconds));
      System.out.printf(
          Locale.ROOT,
          "Memory bandwidth: %d MB/s on %d CPUs%nLast-level cache: %s%n",
          bandwidth,
          cpus,
          cache.ways() == 0
              ? "unknown"
              : "%d ways, %d MiB".formatted(cache.ways(), cache.bytes() >> 20));
      if (spool == null) {
        System.out.println(
            "To offer them to jobs, start the agent with --bandwidth "
                + bandwidth
                + ", or run this with --spool.");
      } else {
        Files.writeString(spool.resolve(MemorySettings.CALIBRATION), bandwidth + "\n");
        System.out.println("Restart the agent to offer them to jobs. Its jobs go on meanwhile.");
      }
      return 0;
    } catch (IOException e) {
      return fail(e.toString());
    }
  }

  private static int fail(String sentence) {
    System.err.println("allot: error: " + sentence);
    return 1;
  }
}
