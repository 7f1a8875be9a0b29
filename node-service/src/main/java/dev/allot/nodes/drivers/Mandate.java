package dev.allot.nodes.drivers;

/**
 * On whose word an order is given: a scheduler's epoch, and the number of its control stream. A
 * node that has obeyed a later one must refuse it.
 */
public record Mandate(long epoch, long stream) {}
