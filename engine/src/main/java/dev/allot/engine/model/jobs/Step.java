package dev.allot.engine.model.jobs;

/** A job step that has ended. It is only kept to be shown, and no decision reads it. */
public record Step(
    int number,
    String name,
    String nodeList,
    int nodes,
    int tasks,
    int cpus,
    long startMillis,
    long endMillis,
    int exitCode,
    int signal) {}
