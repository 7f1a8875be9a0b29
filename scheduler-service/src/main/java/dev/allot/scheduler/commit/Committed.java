package dev.allot.scheduler.commit;

import dev.allot.engine.Snapshot;

/**
 * What is on disk, for readers.
 *
 * @param lastChange the number of the last change of state, which is a watch's cursor
 */
public record Committed(Snapshot snapshot, JobsByOwner owners, long lastChange) {}
