package dev.allot.engine.model.jobs;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A job at one moment. It is immutable, so snapshots share it.
 *
 * <p>An array is a job that never runs itself. Each of its tasks becomes a job when it starts, and
 * the array ends when they all have.
 *
 * @param attempt how many times it has been started
 * @param run the present run or, once the job has ended, its last; null while it is pending
 * @param cancelledBy empty unless someone has cancelled it
 * @param nodeFailures how often it has gone back to the queue because it lost a node
 * @param eligibleMillis since when it has waited only for its turn, or {@link #NOT_ELIGIBLE}
 * @param array present if it is an array
 * @param task present if it is a task of one
 */
public record Job(
    long id,
    long submitMillis,
    JobSpec spec,
    JobState state,
    Hold hold,
    int attempt,
    @Nullable Run run,
    @Nullable JobEnd ending,
    String cancelledBy,
    int nodeFailures,
    long eligibleMillis,
    Dependencies dependencies,
    @Nullable ArrayProgress array,
    @Nullable ArrayTask task) {
  public static final long NOT_ELIGIBLE = -1;

  /** Who keeps a pending job from starting, from the weakest to the strongest. */
  public enum Hold {
    NONE,
    USER,
    COORDINATOR,
    ADMINISTRATOR;

    public boolean outranks(Hold other) {
      return compareTo(other) > 0;
    }
  }

  public static Job submitted(long id, JobSpec spec, Hold hold, long nowMillis) {
    return new Job(
        id,
        nowMillis,
        spec,
        JobState.PENDING,
        hold,
        0,
        null,
        null,
        "",
        0,
        NOT_ELIGIBLE,
        Dependencies.NONE,
        null,
        null);
  }

  /** One of this array's waiting tasks as a job. The request id stays the array's alone. */
  public Job asTask(long taskId, int index) {
    JobSpec.Payload payload = spec.payload();
    JobSpec own =
        spec.edit()
            .payload(
                new JobSpec.Payload(
                    "",
                    payload.scriptHash(),
                    payload.invocationHash(),
                    payload.paths(),
                    payload.image(),
                    payload.source()))
            .done();
    ArrayTask place = ArrayTask.of(id, index, requireNonNull(array).all());
    return new Job(
        taskId,
        submitMillis,
        own,
        JobState.PENDING,
        hold,
        0,
        null,
        null,
        "",
        0,
        eligibleMillis,
        dependencies,
        null,
        place);
  }

  /** Whether it waits only for its turn and for nodes. */
  public boolean isQueued() {
    return state == JobState.PENDING && eligibleMillis != NOT_ELIGIBLE;
  }

  /** The run of a job that is known to have one. */
  public Run presentRun() {
    return requireNonNull(run);
  }

  /** The id of the array that it is or belongs to, or 0. */
  public long arrayId() {
    return array != null ? id : task != null ? task.arrayId() : 0;
  }

  /** As users name it: "12", or "12_3" for a task. */
  public String label() {
    return task == null ? Long.toString(id) : task.arrayId() + "_" + task.index();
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
    private @Nullable JobEnd ending;
    private String cancelledBy;
    private int nodeFailures;
    private long eligibleMillis;
    private Dependencies dependencies;
    private @Nullable ArrayProgress array;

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
      this.eligibleMillis = base.eligibleMillis;
      this.dependencies = base.dependencies;
      this.array = base.array;
    }

    public Draft spec(JobSpec value) {
      spec = value;
      return this;
    }

    /**
     * Back in the queue, a job keeps nothing of its last run. A hold that its owner may not lift
     * outlasts its end, and is in force again if it is requeued.
     */
    public Draft state(JobState value) {
      state = value;
      if (value != JobState.PENDING) {
        hold = hold == Hold.USER ? Hold.NONE : hold;
      } else if (base.state != JobState.PENDING) {
        run = null;
        ending = null;
        cancelledBy = "";
        eligibleMillis = NOT_ELIGIBLE;
      }
      return this;
    }

    public Draft hold(Hold value) {
      hold = value;
      return value == Hold.NONE ? this : eligibleMillis(NOT_ELIGIBLE);
    }

    public Draft nextAttempt(Run value) {
      attempt++;
      return run(value);
    }

    public Draft run(Run value) {
      run = value;
      return this;
    }

    public Draft ending(@Nullable JobEnd value) {
      ending = value;
      return this;
    }

    public Draft cancelledBy(String value) {
      cancelledBy = value;
      return this;
    }

    public Draft nodeFailures(int value) {
      nodeFailures = value;
      return this;
    }

    public Draft eligibleMillis(long value) {
      eligibleMillis = value;
      return this;
    }

    public Draft dependencies(Dependencies value) {
      dependencies = value;
      return this;
    }

    public Draft array(ArrayProgress value) {
      array = value;
      return this;
    }

    public Job done() {
      return new Job(
          base.id,
          base.submitMillis,
          spec,
          state,
          hold,
          attempt,
          run,
          ending,
          cancelledBy,
          nodeFailures,
          eligibleMillis,
          dependencies,
          array,
          base.task);
    }
  }
}
