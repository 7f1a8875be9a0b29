package dev.allot.engine.model.jobs;

/** A step of a run that is over. It is kept for the record, and no decision reads it. */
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
