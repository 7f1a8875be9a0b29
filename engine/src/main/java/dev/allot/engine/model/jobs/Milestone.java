package dev.allot.engine.model.jobs;

/**
 * Something that happened to a job, as a sentence.
 *
 * @param attempt how often the job had been started by then
 */
public record Milestone(long millis, int attempt, String message) {}
