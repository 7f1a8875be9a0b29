package dev.allot.nodes.spi;

/**
 * On whose word an order is given: a scheduler's epoch, and the number of its control stream. A
 * node that has obeyed a later one must refuse it.
 */
public record OrderEpoch(long epoch, long stream) {}
