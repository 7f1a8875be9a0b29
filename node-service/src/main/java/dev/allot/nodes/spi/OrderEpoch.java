package dev.allot.nodes.spi;

/**
 * Identifies who gave an order, by the scheduler leader's epoch and the number of its stream. A
 * node must refuse an order if it has already obeyed a later one.
 */
public record OrderEpoch(long epoch, long stream) {}
