package dev.allot.engine.queue;

import dev.allot.engine.jobs.Job;
import dev.allot.engine.venues.Venues;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The queued jobs of one class, oldest first. */
final class Line {
  static final Comparator<Job> OLDEST =
      Comparator.comparingLong(Job::eligibleMillis).thenComparingLong(Job::id);

  final JobClass jobClass;
  final NavigableSet<Job> jobs = new TreeSet<>(OLDEST);
  private @Nullable Venues askedOf;
  private Venues.@Nullable Options options;

  Line(JobClass jobClass) {
    this.jobClass = jobClass;
  }

  Venues.Options options(Venues venues) {
    if (options == null || !venues.equals(askedOf)) {
      options = venues.options(jobClass.spec());
      askedOf = venues;
    }
    return options;
  }
}
