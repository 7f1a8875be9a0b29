package dev.allot.engine.events;

import java.util.Comparator;

/**
 * The engine's settings, which are fixed when the service starts.
 *
 * @param chargeIntervalMillis how often running jobs are charged
 * @param maxActiveJobs how many jobs may be pending or running at once, an array counting as one
 * @param maxActiveJobsPerUser how many of those may be one owner's
 * @param nodeOrder the order of node names, in which equal nodes are taken
 */
public record EngineSettings(
    long chargeIntervalMillis,
    int maxActiveJobs,
    int maxActiveJobsPerUser,
    Comparator<String> nodeOrder) {
  /** With no limit for each user. */
  public EngineSettings(
      long chargeIntervalMillis, int maxActiveJobs, Comparator<String> nodeOrder) {
    this(chargeIntervalMillis, maxActiveJobs, maxActiveJobs, nodeOrder);
  }
}
