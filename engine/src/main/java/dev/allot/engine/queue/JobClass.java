package dev.allot.engine.queue;

import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.resources.Request;

/** Jobs that the scheduler cannot tell apart but by age: one refusal rules out all of them. */
record JobClass(
    String owner, String account, String partition, Request request, long limitSeconds) {
  static JobClass of(Job job) {
    JobSpec spec = job.spec();
    return new JobClass(
        spec.owner(), spec.account(), spec.partition(), spec.request(), spec.limitSeconds());
  }
}
