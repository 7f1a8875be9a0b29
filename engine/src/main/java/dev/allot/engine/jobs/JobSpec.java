package dev.allot.engine.jobs;

import dev.allot.engine.resources.Request;

/**
 * What a job's owner asked for.
 *
 * @param partition empty before admission if the default is meant
 * @param limitSeconds {@link #NO_LIMIT}, a limit, or before admission {@link #DEFAULT_LIMIT}
 */
public record JobSpec(
    String owner,
    String account,
    String partition,
    Request request,
    long limitSeconds,
    Requeue requeue,
    String name,
    String comment,
    Payload payload) {
  public static final long NO_LIMIT = 0;
  public static final long DEFAULT_LIMIT = -1;

  /** Whether a job runs again after losing a node. */
  public enum Requeue {
    IF_KNOWN_DEAD,
    ALWAYS,
    NEVER
  }

  /** What the engine carries for the service and never looks at. */
  public record Payload(String requestId, String scriptHash, String invocationHash, Paths paths) {}

  /** The same job with what admission has settled. */
  public JobSpec settled(String newPartition, Request newRequest, long newLimitSeconds) {
    return new JobSpec(
        owner, account, newPartition, newRequest, newLimitSeconds, requeue, name, comment, payload);
  }
}
