package dev.allot.engine.model.jobs;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Tells what has happened to a job. A job stores only what its present state would no longer show:
 * its suspensions, and the attempts after which it went back to the queue.
 */
public final class Story {
  private static final int KEPT = 20;

  private Story() {}

  /** All that is known, the oldest first. */
  public static List<Milestone> of(Job job) {
    List<Milestone> rest = withStart(job);
    Optional.ofNullable(job.ending()).ifPresent(ending -> rest.add(end(job, ending)));
    boolean hasGap = rest.isEmpty() ? job.attempt() > 0 : rest.getFirst().attempt() > 1;
    rest.addFirst(
        new Milestone(
            job.submitMillis(),
            0,
            "It was submitted." + (hasGap ? " Its earliest attempts are not on record." : "")));
    return List.copyOf(rest);
  }

  /** The job with one more thing on record, after its start and its end if it has had them. */
  public static Job note(Job job, long millis, String message) {
    List<Milestone> all = withStart(job);
    if (job.state().hasEnded() && job.ending() != null) {
      all.add(end(job, job.ending()));
    }
    all.add(new Milestone(millis, job.attempt(), message));
    return job.withMilestones(List.copyOf(all.subList(Math.max(0, all.size() - KEPT), all.size())));
  }

  private static List<Milestone> withStart(Job job) {
    List<Milestone> all = new ArrayList<>(job.milestones());
    Run run = job.run();
    if (run != null && (all.isEmpty() || all.getLast().attempt() < job.attempt())) {
      int others = run.parts().size() - 1;
      all.add(
          new Milestone(
              run.startMillis(),
              job.attempt(),
              "Attempt %d started in partition %s on %s%s."
                  .formatted(
                      job.attempt(),
                      run.partition(),
                      run.parts().getFirst().node(),
                      others == 0
                          ? ""
                          : " and " + others + (others == 1 ? " other node" : " other nodes"))));
    }
    return all;
  }

  private static Milestone end(Job job, JobEnd ending) {
    String how =
        job.state() == JobState.CANCELLED && !job.cancelledBy().isEmpty()
            ? "It was cancelled by "
                + job.cancelledBy()
                + (job.cancelReason().isEmpty() ? "." : ": " + job.cancelReason())
            : "It ended as " + job.state().slurmName() + ".";
    return new Milestone(
        ending.millis(), job.attempt(), (how + " " + ending.reason().message()).strip());
  }
}
