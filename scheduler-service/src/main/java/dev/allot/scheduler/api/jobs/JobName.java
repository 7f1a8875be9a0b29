package dev.allot.scheduler.api.jobs;

import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.slurm.values.JobRef;
import io.grpc.StatusRuntimeException;

/**
 * A job or an array task, as a request names it.
 *
 * @param index one task of the array with that id, or {@link IndexSet#NONE} for the whole job
 */
record JobName(long id, int index) {
  static JobName read(String field, String text) {
    if (text.contains("[")) {
      throw ApiErrors.invalid(
          field,
          ApiErrors.quote(text)
              + " names a set of tasks. Name one, such as 12_3, or the whole array.");
    }
    JobRef ref = SlurmNotation.read(field, () -> JobRef.parse(text));
    return new JobName(ref.id(), ref.task().orElse(IndexSet.NONE));
  }

  boolean isTask() {
    return index != IndexSet.NONE;
  }

  /** Whether it names a task that has yet to become a job. */
  boolean waitsIn(JobTable active) {
    Job job = active.get(id);
    return job != null && job.array() != null && job.array().waiting().contains(index);
  }

  /** Whether it names a task of this array that waits or was dropped, and so is not a job. */
  boolean isOnlyIn(Job array) {
    ArrayProgress tasks = array.array();
    return tasks != null && (tasks.waiting().contains(index) || tasks.dropped().contains(index));
  }

  StatusRuntimeException unknown() {
    return ApiErrors.notFound("There is no job " + id + (isTask() ? "_" + index : "") + ".");
  }
}
