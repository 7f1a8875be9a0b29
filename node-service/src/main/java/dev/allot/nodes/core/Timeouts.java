package dev.allot.nodes.core;

import java.time.Duration;

/**
 * How long a leader waits, in the time that it serves.
 *
 * @param silence for a silent node, before its runs are given up
 * @param completing for a run that was told to stop
 */
public record Timeouts(Duration silence, Duration completing) {}
