package dev.allot.benchmarks.rig;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures elapsed time, and the CPU time that each part of a cluster uses meanwhile. */
public final class CpuStopwatch {
  private final Map<String, List<ProcessHandle>> parts = new LinkedHashMap<>();
  private final Map<String, Long> before = new HashMap<>();
  private final long began;
  private final long busyBefore;

  /** The load client is always one of the parts. */
  public CpuStopwatch(Map<String, List<ProcessHandle>> others) {
    parts.put("client", List.of(ProcessHandle.current()));
    parts.putAll(others);
    parts.keySet().forEach(part -> before.put(part, micros(part)));
    busyBefore = busyMicros();
    began = System.nanoTime();
  }

  public double seconds() {
    return Harness.secondsSince(began);
  }

  /** Adds the rate of jobs, and what each cost in each part. */
  public void stop(Results figures, String name, long jobs) {
    double rate = jobs / seconds();
    StringBuilder progress = new StringBuilder("%s: %.0f jobs/s; us/job:".formatted(name, rate));
    figures.add(name, rate, "jobs/s");
    figures.add(name + "_cpu_machine", (double) (busyMicros() - busyBefore) / jobs, "us/job");
    before.forEach(
        (part, micros) -> {
          double each = (double) (micros(part) - micros) / jobs;
          figures.add(name + "_cpu_" + part, each, "us/job");
          progress.append(" %s %.0f".formatted(part, each));
        });
    System.err.println(progress);
  }

  /** Adds the memory that each part holds now. A page that processes share counts once. */
  public void weigh(Results figures, String name) throws IOException {
    for (Map.Entry<String, List<ProcessHandle>> part : parts.entrySet()) {
      long kib = 0;
      for (ProcessHandle process : part.getValue()) {
        try (Stream<String> lines =
            Files.lines(Path.of("/proc/" + process.pid() + "/smaps_rollup"))) {
          kib +=
              lines
                  .filter(line -> line.startsWith("Pss:"))
                  .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                  .sum();
        } catch (NoSuchFileException _) {
          // It has ended.
        }
      }
      figures.add(name + "_" + part.getKey(), kib / 1024.0, "MiB");
    }
  }

  /** Of all cores: in programs, in the kernel and in its interrupts. */
  private static long busyMicros() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/stat"))) {
      String[] ticks = lines.findFirst().orElseThrow().split(" +", -1);
      return 10_000 * IntStream.of(1, 2, 3, 6, 7).mapToLong(at -> Long.parseLong(ticks[at])).sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long micros(String part) {
    return requireNonNull(parts.get(part)).stream().mapToLong(CpuStopwatch::micros).sum();
  }

  /** With the children that it has waited for. The kernel counts in hundredths of a second. */
  private static long micros(ProcessHandle process) {
    try {
      String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
      int counts = process.equals(ProcessHandle.current()) ? 2 : 4;
      return 10_000
          * Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1))
              .skip(11)
              .limit(counts)
              .mapToLong(Long::parseLong)
              .sum();
    } catch (IOException _) {
      // It has ended, and its parent has its time.
      return 0;
    }
  }
}
