package dev.allot.engine.model.jobs;

import static java.util.Objects.requireNonNull;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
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
 * @param milestones what its {@link Story} needs besides
 */
@RecordBuilder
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
    String cancelReason,
    int nodeFailures,
    long eligibleMillis,
    Dependencies dependencies,
    @Nullable ArrayProgress array,
    @Nullable ArrayTask task,
    List<Milestone> milestones)
    implements JobBuilder.With {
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
    return JobBuilder.builder()
        .id(id)
        .submitMillis(nowMillis)
        .spec(spec)
        .state(JobState.PENDING)
        .hold(hold)
        .cancelledBy("")
        .cancelReason("")
        .eligibleMillis(NOT_ELIGIBLE)
        .dependencies(Dependencies.NONE)
        .milestones(List.of())
        .build();
  }

  /** One of this array's waiting tasks as a job. The request id stays the array's alone. */
  public Job asTask(long taskId, int index) {
    JobSpec own = spec.withPayload(spec.payload().withRequestId(""));
    return submitted(taskId, own, hold, submitMillis)
        .with()
        .eligibleMillis(eligibleMillis)
        .dependencies(dependencies)
        .task(ArrayTask.of(id, index, requireNonNull(array).all()))
        .build();
  }

  /** Whether it stands in for a task that has not become a job, and so has its array's id. */
  public boolean isStandIn() {
    return task != null && task.arrayId() == id;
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

  /** As users name it: "12", or "12_3" for a task, or "12+1" for a component. */
  public String label() {
    if (spec.component().exists()) {
      return spec.component().leaderId() + "+" + spec.component().offset();
    }
    return task == null ? Long.toString(id) : task.arrayId() + "_" + task.index();
  }

  /**
   * Back in the queue, a job keeps nothing of its last run. A hold that its owner may not lift
   * outlasts its end, and is in force again if it is requeued.
   */
  @Override
  public Job withState(JobState next) {
    JobBuilder moved = with().state(next);
    if (next != JobState.PENDING) {
      moved.hold(hold == Hold.USER ? Hold.NONE : hold);
    } else if (state != JobState.PENDING) {
      moved.run(null).ending(null).cancelledBy("").cancelReason("").eligibleMillis(NOT_ELIGIBLE);
    }
    return moved.build();
  }

  /** A held job leaves the queue. */
  @Override
  public Job withHold(Hold next) {
    return with()
        .hold(next)
        .eligibleMillis(next == Hold.NONE ? eligibleMillis : NOT_ELIGIBLE)
        .build();
  }

  public Job withNextAttempt(Run next) {
    return with().attempt(attempt + 1).run(next).build();
  }
}
