package dev.allot.engine.jobs;

/**
 * What a run really used, as its node measured it.
 *
 * @param memoryKills how many of its processes were killed for memory
 */
public record Consumption(long userMicros, long systemMicros, long peakBytes, int memoryKills) {}
