package dev.allot.agent.cache;

import java.time.Duration;
import java.util.List;

/** Reads the CPUs' hardware performance counters. */
public interface CpuCounters {
  /**
   * Waits so long, and gives the instructions per cycle of these CPUs meanwhile; 0 if they cannot
   * be counted.
   */
  double instructionsPerCycle(List<Integer> cpus, Duration time) throws InterruptedException;
}
