package dev.allot.simulator.contention;

import java.util.List;

/**
 * A synthetic program, as the model knows it and the scheduler never does. The figures hold for 16
 * tasks with 20 ways, if bandwidth were unlimited.
 *
 * @param memoryPart the part of its time that it waits for memory
 * @param gbPerTask the bandwidth that each task draws, in GB/s
 * @param missFloor the part of its misses that no amount of cache removes
 * @param cacheScale the ways for each task that remove 63% of the others
 * @param communication what each doubling of its nodes adds to its time
 * @param spreads false for a program that runs on one node only
 * @param seconds its time in a mix, alone on one node
 */
public record Program(
    String name,
    double memoryPart,
    double gbPerTask,
    double missFloor,
    double cacheScale,
    double communication,
    boolean spreads,
    int seconds) {
  public static final List<Program> MEMORY_HEAVY =
      List.of(
          new Program("multigrid", 0.60, 14, 0.85, 1.0, 0.02, true, 400),
          new Program("sweep", 0.50, 10, 0.70, 1.5, 0.03, true, 1100),
          new Program("sparse-solver", 0.55, 5, 0.30, 1.0, 0.05, true, 900),
          new Program("fluid", 0.55, 11, 0.90, 1.0, 0.00, true, 700),
          new Program("training", 0.35, 6, 0.60, 0.8, 0.00, false, 600),
          new Program("sort", 0.40, 6, 0.60, 1.2, 0.04, true, 300),
          new Program("graph-weights", 0.45, 5, 0.40, 0.7, 0.08, true, 500));
  public static final List<Program> LIGHT =
      List.of(
          new Program("monte-carlo", 0.01, 0.05, 0.90, 0.1, 0.00, true, 350),
          new Program("video", 0.08, 0.6, 0.50, 0.2, 0.00, true, 650),
          new Program("recurrent", 0.12, 1.0, 0.60, 0.3, 0.00, false, 550),
          new Program("graph-search", 0.25, 1.5, 0.50, 0.4, 0.15, true, 450),
          new Program("word-count", 0.10, 0.8, 0.70, 0.3, 0.03, true, 250));

  private static final double REFERENCE_WAYS_PER_TASK = 20.0 / 16;

  /** Its misses with so many ways for each task, over those at the reference. */
  double misses(double waysPerTask) {
    return curve(waysPerTask) / curve(REFERENCE_WAYS_PER_TASK);
  }

  private double curve(double waysPerTask) {
    return missFloor + (1 - missFloor) * Math.exp(-waysPerTask / cacheScale);
  }
}
