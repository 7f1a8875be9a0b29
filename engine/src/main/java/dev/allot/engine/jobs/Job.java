package dev.allot.engine.jobs;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A job at one moment. It is immutable, so snapshots share it.
 *
 * @param attempt how many times it has been started
 * @param run the present run or, once the job has ended, its last; null while it is pending
 * @param cancelledBy empty unless someone has cancelled it
 * @param nodeFailures how often it has gone back to the queue because it lost a node
 */
public record Job(
    long id,
    JobSpec spec,
    long submitMillis,
    JobState state,
    Hold hold,
    int attempt,
    @Nullable Run run,
    @Nullable Ending ending,
    String cancelledBy,
    int nodeFailures) {

  /** Who keeps a pending job from starting. */
  public enum Hold {
    NONE,
    USER,
    ADMINISTRATOR
  }

  public static Job submitted(long id, JobSpec spec, Hold hold, long nowMillis) {
    return new Job(id, spec, nowMillis, JobState.PENDING, hold, 0, null, null, "", 0);
  }

  /** Whether it waits only for its turn and for nodes. */
  public boolean isQueued() {
    return state == JobState.PENDING && hold == Hold.NONE;
  }

  /** The run of a job that is known to have one. */
  public Run presentRun() {
    return requireNonNull(run);
  }

  public Draft edit() {
    return new Draft(this);
  }

  /** A changed copy in the making. */
  public static final class Draft {
    private final Job base;
    private JobSpec spec;
    private JobState state;
    private Hold hold;
    private int attempt;
    private @Nullable Run run;
    private @Nullable Ending ending;
    private String cancelledBy;
    private int nodeFailures;

    private Draft(Job base) {
      this.base = base;
      this.spec = base.spec;
      this.state = base.state;
      this.hold = base.hold;
      this.attempt = base.attempt;
      this.run = base.run;
      this.ending = base.ending;
      this.cancelledBy = base.cancelledBy;
      this.nodeFailures = base.nodeFailures;
    }

    public Draft spec(JobSpec value) {
      spec = value;
      return this;
    }

    /** Back in the queue, a job keeps nothing of its last run. An ended job is not held. */
    public Draft state(JobState value) {
      state = value;
      if (value == JobState.PENDING) {
        run = null;
        ending = null;
        cancelledBy = "";
      } else {
        hold = Hold.NONE;
      }
      return this;
    }

    public Draft hold(Hold value) {
      hold = value;
      return this;
    }

    public Draft nextAttempt(Run value) {
      attempt++;
      return run(value);
    }

    public Draft run(Run value) {
      run = value;
      return this;
    }

    public Draft ending(Ending value) {
      ending = value;
      return this;
    }

    public Draft cancelledBy(String user) {
      cancelledBy = user;
      return this;
    }

    public Draft nodeFailures(int value) {
      nodeFailures = value;
      return this;
    }

    public Job done() {
      return new Job(
          base.id,
          spec,
          base.submitMillis,
          state,
          hold,
          attempt,
          run,
          ending,
          cancelledBy,
          nodeFailures);
    }
  }
}
