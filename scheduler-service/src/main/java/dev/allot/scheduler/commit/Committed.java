package dev.allot.scheduler.commit;

import dev.allot.engine.Snapshot;

/**
 * The state that has been committed to the database. Readers see only this.
 *
 * @param lastChange the number of the last change of state, which is a watch's cursor
 */
public record Committed(Snapshot snapshot, JobsByOwner owners, long lastChange) {}
