package dev.allot.engine.events;

import dev.allot.engine.cluster.LicenceFeature;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Spending;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobPaths;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.MeasuredUsage;
import dev.allot.engine.model.jobs.Step;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.RequestPart;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that can change what the engine knows. */
public sealed interface Event {
  /** New jobs, which are admitted all or none. */
  record Submit(List<Submission> jobs) implements Event {}

  /**
   * One job to admit.
   *
   * @param dependencies with every term open
   * @param array present to make the job an array
   * @param byAdministrator whether it may have a negative nice value
   * @param followers the other components, if it leads a heterogeneous job
   */
  record Submission(
      JobSpec spec,
      boolean held,
      Dependencies dependencies,
      @Nullable ArrayProgress array,
      boolean byAdministrator,
      List<JobSpec> followers) {
    public Submission(
        JobSpec spec,
        boolean held,
        Dependencies dependencies,
        @Nullable ArrayProgress array,
        boolean byAdministrator) {
      this(spec, held, dependencies, array, byAdministrator, List.of());
    }

    public Submission(JobSpec spec, boolean held) {
      this(spec, held, Dependencies.NONE, null, false);
    }
  }

  /**
   * Someone's wish about one job. For an array, it is about all its tasks that have not ended.
   *
   * @param tasks if present, only these tasks of the array
   */
  record Control(long jobId, @Nullable IndexSet tasks, Requester requester, Action action)
      implements Event {
    public Control(long jobId, Requester requester, Action action) {
      this(jobId, null, requester, action);
    }
  }

  /** What can be asked of a job. */
  sealed interface Action {
    /** Whether it puts a job back in the queue. */
    default boolean requeues() {
      return this == Verb.REQUEUE || this == Verb.REQUEUE_HELD || this instanceof Rerun;
    }
  }

  /** The actions that need no arguments. */
  enum Verb implements Action {
    CANCEL,
    HOLD,
    /** A hold that the owner may lift, whoever sets it. */
    USER_HOLD,
    RELEASE,
    REQUEUE,
    REQUEUE_HELD
  }

  /**
   * Queues a job that has ended for another time, unless it has been started since this attempt.
   */
  record Rerun(int attempt, long beginMillis) implements Action {}

  /** A line for a running job's output. */
  record Notice(String text) implements Action {}

  /** An administrator's word on whether a running job's processes are stopped. */
  enum Suspension implements Action {
    SUSPEND,
    /** It goes on once its CPUs are free. */
    RESUME
  }

  /** A signal for a running job. */
  record Signal(String name, Reach reach) implements Action {}

  /** A signal for the tasks of one of its steps. */
  record StepSignal(int step, String name) implements Action {}

  /** Which of a job's processes get a signal. */
  enum Reach {
    ALL,
    SCRIPT,
    STEPS
  }

  /** What an update can change. */
  enum Field {
    NAME,
    COMMENT,
    LIMIT,
    PARTITIONS,
    ACCOUNT,
    QOS,
    RESERVATION,
    REQUEST,
    NICE,
    BEGIN,
    DEADLINE,
    MIN_TIME,
    DEPENDENCIES,
    THROTTLE,
    REQUEUE,
    /** What in the payload the job starts with, such as its output file. */
    PATHS,
    /** What in the payload is only shown or mailed. */
    NOTES
  }

  /**
   * New values for these fields of a job. The other values are ignored.
   *
   * @param parts which parts of the request change, if that is among the fields
   * @param payload makes the new payload from a job's own, if paths or notes are among them
   */
  record Update(
      Set<Field> fields,
      Set<RequestPart> parts,
      JobSpec values,
      Dependencies dependencies,
      int throttle,
      UnaryOperator<JobSpec.Payload> payload)
      implements Action {
    /** One that replaces a request whole. */
    public Update(Set<Field> fields, JobSpec values, Dependencies dependencies, int throttle) {
      this(fields, RequestPart.ALL, values, dependencies, throttle, UnaryOperator.identity());
    }
  }

  /** Brings an ended job back from storage, for the events before the next decisions. */
  record Recall(Job job) implements Event {}

  /** What a node knows of a run. It may be old news, or be told twice. */
  record Report(long jobId, int attempt, @Nullable Start start, @Nullable End end)
      implements Event {}

  /** A script has started. */
  record Start(long millis, JobPaths paths) {}

  /**
   * A run is over.
   *
   * @param suspendedMillis how long its processes stood still, if its node measured that
   */
  record End(
      long millis,
      Cause cause,
      @Nullable Integer exitCode,
      @Nullable Integer signal,
      String message,
      @Nullable MeasuredUsage consumption,
      List<Step> steps,
      @Nullable Long suspendedMillis) {
    public End(
        long millis,
        Cause cause,
        @Nullable Integer exitCode,
        @Nullable Integer signal,
        String message) {
      this(millis, cause, exitCode, signal, message, null, List.of(), null);
    }
  }

  /** Why a run is over. */
  enum Cause {
    EXITED,
    TIME_LIMIT,
    OUT_OF_MEMORY,
    LAUNCH_FAILED,
    /** By someone in the resource manager that ran it. */
    CANCELLED,
    /** Known to be dead, with no result. */
    NODE_DIED,
    /** Given up, and possibly still alive. */
    NODE_LOST
  }

  /** All the nodes there are. Jobs start from now on. */
  record Inventory(List<Node> nodes, Topology topology) implements Event {}

  /** The network has been described anew. */
  record TopologyChanged(Topology topology) implements Event {}

  /** What is known of the nodes may be out of date. No job starts until the next inventory. */
  record InventoryLost() implements Event {}

  /** A node is new or has changed. */
  record NodeChanged(Node node) implements Event {}

  /** A node is gone for good. */
  record NodeRemoved(String name) implements Event {}

  /** All that the licence servers say now. */
  record Licences(List<LicenceFeature> features) implements Event {}

  /**
   * Another resource manager has started a waiting job, on these parts of nodes, whether or not
   * they are free.
   */
  record StartedElsewhere(long jobId, List<NodeAllocation> parts) implements Event {}

  /**
   * Raises a run's time limit to this, unless that would delay a reservation or a planned start.
   */
  record Extend(long jobId, int attempt, long seconds) implements Event {}

  /** A new policy, whose version must be the next. */
  record SetPolicy(Policy policy) implements Event {}

  /**
   * The accounts as accounting has them now, with all that has been charged.
   *
   * @param countedMillis the spending has every charge that the engine made before this time
   */
  record SetAccounts(Accounts accounts, Spending spending, long countedMillis) implements Event {
    public SetAccounts(Accounts accounts) {
      this(accounts, Spending.NONE, 0);
    }
  }

  /**
   * Jobs that ended before the site had Allot, to be stored and charged.
   *
   * @param jobs each job's attempts in order, with their runs not yet charged
   * @param knownLastId the last id that had been given when storage was seen to have none of theirs
   */
  record Import(List<List<Job>> jobs, long knownLastId) implements Event {}

  /** All the users whose jobs get an administrator's hold whenever they are pending. */
  record SetDisabled(Set<String> users) implements Event {}

  /**
   * The jobs that the event names. Those that have ended must be recalled before it is applied, and
   * with a recalled task, its array.
   */
  default List<Long> mentions() {
    Stream<Dependencies> all =
        switch (this) {
          case Submit submit -> submit.jobs().stream().map(Submission::dependencies);
          case Control(_, _, _, Update update) -> Stream.of(update.dependencies());
          default -> Stream.empty();
        };
    Stream<Long> parents =
        all.flatMap(one -> one.terms().stream()).map(Dependencies.Term::jobId).filter(id -> id > 0);
    return Stream.concat(
            this instanceof Control control ? Stream.of(control.jobId()) : Stream.empty(), parents)
        .toList();
  }
}
