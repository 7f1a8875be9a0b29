package dev.allot.simulator.contention;

import java.util.List;

/**
 * How a made-up program uses memory, which the scheduler is never told. The figures hold for 16
 * tasks with 20 cache ways and unlimited bandwidth.
 *
 * @param memoryPart the part of its time that it waits for memory
 * @param gbPerTask the bandwidth that each task draws, in GB/s
 * @param missFloor the part of its misses that no amount of cache removes
 * @param cacheScale the ways for each task that remove 63% of the others
 * @param communication what each doubling of its nodes adds to its time
 * @param spreads false for a program that runs on one node only
 * @param seconds its time in a mix, alone on one node
 */
public record SyntheticProgram(
    String name,
    double memoryPart,
    double gbPerTask,
    double missFloor,
    double cacheScale,
    double communication,
    boolean spreads,
    int seconds) {
  public static final List<SyntheticProgram> MEMORY_HEAVY =
      List.of(
          new SyntheticProgram("multigrid", 0.60, 14, 0.85, 1.0, 0.02, true, 400),
          new SyntheticProgram("sweep", 0.50, 10, 0.70, 1.5, 0.03, true, 1100),
          new SyntheticProgram("sparse-solver", 0.55, 5, 0.30, 1.0, 0.05, true, 900),
          new SyntheticProgram("fluid", 0.55, 11, 0.90, 1.0, 0.00, true, 700),
          new SyntheticProgram("training", 0.35, 6, 0.60, 0.8, 0.00, false, 600),
          new SyntheticProgram("sort", 0.40, 6, 0.60, 1.2, 0.04, true, 300),
          new SyntheticProgram("graph-weights", 0.45, 5, 0.40, 0.7, 0.08, true, 500));
  public static final List<SyntheticProgram> LIGHT =
      List.of(
          new SyntheticProgram("monte-carlo", 0.01, 0.05, 0.90, 0.1, 0.00, true, 350),
          new SyntheticProgram("video", 0.08, 0.6, 0.50, 0.2, 0.00, true, 650),
          new SyntheticProgram("recurrent", 0.12, 1.0, 0.60, 0.3, 0.00, false, 550),
          new SyntheticProgram("graph-search", 0.25, 1.5, 0.50, 0.4, 0.15, true, 450),
          new SyntheticProgram("word-count", 0.10, 0.8, 0.70, 0.3, 0.03, true, 250));

  private static final double REFERENCE_WAYS_PER_TASK = 20.0 / 16;

  /** Its misses with so many ways for each task, over those at the reference. */
  double misses(double waysPerTask) {
    return curve(waysPerTask) / curve(REFERENCE_WAYS_PER_TASK);
  }

  private double curve(double waysPerTask) {
    return missFloor + (1 - missFloor) * Math.exp(-waysPerTask / cacheScale);
  }
}
