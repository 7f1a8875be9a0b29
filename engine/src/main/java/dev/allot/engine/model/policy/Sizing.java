package dev.allot.engine.model.policy;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * What a partition gives a job that does not say, and the bounds that it sets on a job's shape. 0
 * means that none is set.
 */
@RecordBuilder
public record Sizing(
    int minNodes,
    long defaultMemoryPerNodeMib,
    long defaultMemoryPerGpuMib,
    int defaultCpusPerGpu,
    long maxMemoryPerNodeMib,
    long maxMemoryPerCpuMib,
    int maxCpusPerNode,
    int jobsPerCpu)
    implements SizingBuilder.With {
  public static final Sizing NONE = new Sizing(0, 0, 0, 0, 0, 0, 0, 0);

  public boolean oversubscribes() {
    return jobsPerCpu > 1;
  }

  /** Whether a node's offer to a job depends on what the partition's other jobs hold there. */
  public boolean countsOwnCpus() {
    return oversubscribes() || maxCpusPerNode > 0;
  }
}
