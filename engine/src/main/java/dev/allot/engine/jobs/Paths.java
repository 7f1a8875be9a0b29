package dev.allot.engine.jobs;

/** Where a job works and writes: patterns as submitted, or absolute paths once it has started. */
public record Paths(String workDir, String stdout, String stderr) {}
