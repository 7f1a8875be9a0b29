package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.queue.eligibility.Eligibility;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The queued jobs of one class, oldest first. */
final class ClassQueue {
  static final Comparator<Job> OLDEST =
      Comparator.comparingLong(Job::eligibleMillis).thenComparingLong(Job::id);

  final JobClass jobClass;

  /** Whether its jobs ask for few switches. */
  final boolean wantsFewSwitches;

  final long arrayId;

  final NavigableSet<Job> jobs = new TreeSet<>(OLDEST);
  private @Nullable Job first;
  private @Nullable Eligibility askedOf;
  private Eligibility.@Nullable Options options;

  ClassQueue(JobClass jobClass) {
    this.jobClass = jobClass;
    this.arrayId = jobClass.arrayId();
    this.wantsFewSwitches = jobClass.spec().request().constraints().switches() > 0;
  }

  void add(Job job) {
    jobs.add(job);
    first = null;
  }

  void remove(Job job) {
    jobs.remove(job);
    first = null;
  }

  /** Kept at hand, because each pass asks every class. */
  Job first() {
    if (first == null) {
      first = jobs.getFirst();
    }
    return first;
  }

  /** Frees their memory, while no pass looks at this class. */
  void forgetOptions() {
    options = null;
    askedOf = null;
  }

  Eligibility.Options options(Eligibility eligibility) {
    if (options == null || !eligibility.equals(askedOf)) {
      options = eligibility.options(jobClass.spec());
      askedOf = eligibility;
    }
    return options;
  }
}
