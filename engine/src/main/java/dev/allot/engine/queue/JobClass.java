package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import org.jspecify.annotations.Nullable;

/**
 * Waiting jobs that have the same owner and ask for the same, and so differ only in age. If one of
 * them cannot start, a pass skips the rest.
 *
 * @param spec without the parts that no decision depends on
 * @param hash kept, because each pass looks every class up
 */
public record JobClass(JobSpec spec, long arrayId, int hash) {
  public static JobClass of(Job job) {
    JobSpec.Timing timing = job.spec().timing();
    JobSpec bare =
        job.spec()
            .with()
            .timing(new JobSpec.Timing(0, timing.deadlineMillis(), timing.minSeconds()))
            .requeue(JobSpec.Requeue.IF_KNOWN_DEAD)
            .name("")
            .comment("")
            .payload(JobSpec.Payload.NONE)
            .build();
    return new JobClass(bare, job.arrayId(), 31 * bare.hashCode() + Long.hashCode(job.arrayId()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JobClass that
        && hash == that.hash
        && arrayId == that.arrayId
        && spec.equals(that.spec);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
