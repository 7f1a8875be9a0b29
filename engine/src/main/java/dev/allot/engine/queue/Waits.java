package dev.allot.engine.queue;

import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.Reason;
import java.util.Map;

/** What stopped the last pass. A job's reason is worked out from this when someone asks. */
public final class Waits {
  /** The job at which a partition's queue stopped. */
  record Blocker(long jobId, Reason reason) {}

  /** No pass can run, because the state of the nodes is not known. */
  public static final Waits NODES_UNKNOWN =
      new Waits(
          Map.of(),
          Map.of(),
          new Reason("ReqNodeNotAvail", "No job starts while the node service cannot be reached."));

  private final Map<JobClass, Reason> passedOver;
  private final Map<String, Blocker> blockers;
  private final Reason otherwise;

  Waits(Map<JobClass, Reason> passedOver, Map<String, Blocker> blockers, Reason otherwise) {
    this.passedOver = passedOver;
    this.blockers = blockers;
    this.otherwise = otherwise;
  }

  /** Why a pending job waits. */
  public Reason reason(Job job) {
    return switch (job.hold()) {
      case USER -> new Reason("JobHeldUser", "Held by its owner. It waits until it is released.");
      case ADMINISTRATOR ->
          new Reason("JobHeldAdmin", "Held by an administrator, who must release it.");
      case NONE -> passedOver.getOrDefault(JobClass.of(job), inLine(job));
    };
  }

  private Reason inLine(Job job) {
    Blocker blocker = blockers.get(job.spec().partition());
    if (blocker == null) {
      return otherwise;
    }
    return blocker.jobId() == job.id()
        ? blocker.reason()
        : new Reason("Priority", "It waits behind job " + blocker.jobId() + ", which came first.");
  }
}
