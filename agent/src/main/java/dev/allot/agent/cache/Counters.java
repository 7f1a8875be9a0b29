package dev.allot.agent.cache;

import java.time.Duration;
import java.util.List;

/** The CPUs' hardware counters. */
public interface Counters {
  /**
   * Waits so long, and gives the instructions per cycle of these CPUs meanwhile; 0 if they cannot
   * be counted.
   */
  double instructionsPerCycle(List<Integer> cpus, Duration time) throws InterruptedException;
}
