package dev.allot.engine.model.jobs;

/**
 * A job step that has ended. It is only kept to be shown, so it stays as the service has packed it.
 */
public record Step(String packed) {}
