package dev.allot.engine.model.jobs;

/** Where a job works and writes: patterns as submitted, or absolute paths once it has started. */
public record JobPaths(String workDir, String stdout, String stderr) {}
