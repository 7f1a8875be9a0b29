package dev.allot.engine.model.jobs;

import static dev.allot.engine.model.jobs.JobState.CANCELLED;
import static dev.allot.engine.model.jobs.JobState.CANCELLING;
import static dev.allot.engine.model.jobs.JobState.COMPLETED;
import static dev.allot.engine.model.jobs.JobState.DEADLINE;
import static dev.allot.engine.model.jobs.JobState.FAILED;
import static dev.allot.engine.model.jobs.JobState.NODE_FAIL;
import static dev.allot.engine.model.jobs.JobState.PENDING;
import static dev.allot.engine.model.jobs.JobState.PREEMPTED;
import static dev.allot.engine.model.jobs.JobState.PREEMPTING;
import static dev.allot.engine.model.jobs.JobState.REQUEUING;
import static dev.allot.engine.model.jobs.JobState.RUNNING;
import static dev.allot.engine.model.jobs.JobState.SUSPENDED;
import static dev.allot.engine.model.jobs.JobState.TIMEOUT;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The table of a job's states and the transitions between them. A transition that is not listed
 * cannot happen. An array does not use the table, because its state follows from its tasks.
 */
public final class Lifecycle {
  /** What can happen to a job. */
  public enum Trigger {
    START,
    CANCEL,
    REQUEUE,
    MISS_DEADLINE,
    /** Give way for good. A job that gives way to run again is requeued. */
    PREEMPT,
    SUSPEND,
    RESUME,
    RUN_SUCCEEDED,
    RUN_FAILED,
    RUN_TIMED_OUT,
    RUN_OUT_OF_MEMORY,
    /** A node was lost, and the job may not run again. */
    RUN_LOST,
    /** A node was lost, and the job may run again. */
    RUN_LOST_RETRY,
    /** The run of a component has been stopped only because its leader had ended. */
    END_WITH_LEADER,
    /** The same, after one of its steps was killed for memory. */
    END_WITH_LEADER_OUT_OF_MEMORY
  }

  /** What must be done about the job's run. */
  public enum Effect {
    NONE,
    /** Take the nodes and start the script. */
    LAUNCH,
    /** End the script, and keep the nodes until it has gone. */
    STOP,
    /** Tell the nodes that the run has changed. */
    TELL,
    /** Free the nodes, charge the last interval, and have the run forgotten. */
    SETTLE
  }

  /** A move to a state, which may be the same one. */
  public record Transition(JobState to, Effect effect) {}

  private static final Map<JobState, Map<Trigger, Transition>> TABLE =
      new EnumMap<>(JobState.class);

  static {
    on(PENDING, Trigger.START, RUNNING, Effect.LAUNCH);
    on(PENDING, Trigger.CANCEL, CANCELLED, Effect.NONE);
    on(PENDING, Trigger.REQUEUE, PENDING, Effect.NONE);
    on(PENDING, Trigger.MISS_DEADLINE, DEADLINE, Effect.NONE);

    on(RUNNING, Trigger.PREEMPT, PREEMPTING, Effect.STOP);
    on(RUNNING, Trigger.SUSPEND, SUSPENDED, Effect.TELL);
    on(SUSPENDED, Trigger.RESUME, RUNNING, Effect.TELL);
    for (JobState live : List.of(RUNNING, SUSPENDED)) {
      on(live, Trigger.CANCEL, CANCELLING, Effect.STOP);
      on(live, Trigger.REQUEUE, REQUEUING, Effect.STOP);
      on(live, Trigger.RUN_SUCCEEDED, COMPLETED, Effect.SETTLE);
      on(live, Trigger.RUN_FAILED, FAILED, Effect.SETTLE);
      on(live, Trigger.RUN_TIMED_OUT, TIMEOUT, Effect.SETTLE);
      on(live, Trigger.RUN_OUT_OF_MEMORY, JobState.OUT_OF_MEMORY, Effect.SETTLE);
      on(live, Trigger.RUN_LOST, NODE_FAIL, Effect.SETTLE);
      on(live, Trigger.RUN_LOST_RETRY, PENDING, Effect.SETTLE);
    }

    for (JobState stopping : List.of(CANCELLING, REQUEUING, PREEMPTING)) {
      on(stopping, Trigger.CANCEL, CANCELLING, Effect.NONE);
    }
    on(REQUEUING, Trigger.REQUEUE, REQUEUING, Effect.NONE);
    on(CANCELLING, Trigger.END_WITH_LEADER, COMPLETED, Effect.SETTLE);
    on(CANCELLING, Trigger.END_WITH_LEADER_OUT_OF_MEMORY, JobState.OUT_OF_MEMORY, Effect.SETTLE);
    for (Trigger end : EnumSet.range(Trigger.RUN_SUCCEEDED, Trigger.RUN_LOST_RETRY)) {
      on(CANCELLING, end, CANCELLED, Effect.SETTLE);
      on(REQUEUING, end, PENDING, Effect.SETTLE);
      on(PREEMPTING, end, PREEMPTED, Effect.SETTLE);
    }

    for (JobState ended : EnumSet.range(COMPLETED, DEADLINE)) {
      on(ended, Trigger.CANCEL, ended, Effect.NONE);
      on(ended, Trigger.REQUEUE, PENDING, Effect.NONE);
    }
  }

  private Lifecycle() {}

  /** The move for a trigger in a state, or nothing if it is not allowed there. */
  public static Optional<Transition> next(JobState from, Trigger trigger) {
    return Optional.ofNullable(TABLE.get(from)).map(moves -> moves.get(trigger));
  }

  private static void on(JobState from, Trigger trigger, JobState to, Effect effect) {
    TABLE
        .computeIfAbsent(from, _ -> new EnumMap<>(Trigger.class))
        .put(trigger, new Transition(to, effect));
  }
}
