package dev.allot.engine.queue;

import dev.allot.engine.jobs.Job;
import dev.allot.engine.venues.Venue;

/** One job's chance in one partition. */
record Turn(Line line, Venue venue, Job job, double priority) {
  static int byPriority(Turn one, Turn other) {
    int order = Double.compare(other.priority, one.priority);
    order = order != 0 ? order : Long.compare(one.job.eligibleMillis(), other.job.eligibleMillis());
    return order != 0 ? order : byArrival(one, other);
  }

  static int byNeglect(Turn one, Turn other) {
    int order = Long.compare(one.neglectedSince(), other.neglectedSince());
    return order != 0 ? order : byArrival(one, other);
  }

  /** An array that gets tasks started is not being neglected, however old it is. */
  long neglectedSince() {
    return job.array() == null
        ? job.eligibleMillis()
        : Math.max(job.eligibleMillis(), job.array().lastStartMillis());
  }

  private static int byArrival(Turn one, Turn other) {
    int order = Long.compare(one.job.id(), other.job.id());
    return order != 0 ? order : Integer.compare(one.choice(), other.choice());
  }

  private int choice() {
    return job.spec().partitions().indexOf(venue.partition().name());
  }
}
