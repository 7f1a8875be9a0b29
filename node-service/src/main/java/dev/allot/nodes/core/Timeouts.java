package dev.allot.nodes.core;

import java.time.Duration;

/**
 * How long the leader waits for a node. They count only the time in which it could listen (see
 * {@link LeaderClock}).
 *
 * @param silence for a silent node, before its runs are given up
 * @param completing for a run that was told to stop
 */
public record Timeouts(Duration silence, Duration completing) {}
