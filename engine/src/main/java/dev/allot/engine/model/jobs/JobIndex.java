package dev.allot.engine.model.jobs;

import org.jspecify.annotations.Nullable;

/** Something that is worked out from the jobs, and follows each change of one. */
@FunctionalInterface
public interface JobIndex {
  /** {@code before} is null for a job that is new, or new to memory. */
  void change(@Nullable Job before, Job after);
}
