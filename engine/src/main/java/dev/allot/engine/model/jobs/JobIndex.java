package dev.allot.engine.model.jobs;

import org.jspecify.annotations.Nullable;

/**
 * A structure that is derived from the jobs, such as the queue. It is told of every change of a
 * job.
 */
@FunctionalInterface
public interface JobIndex {
  /** {@code before} is null for a job that is new, or new to memory. */
  void change(@Nullable Job before, Job after);
}
