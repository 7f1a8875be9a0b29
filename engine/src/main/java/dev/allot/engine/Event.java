package dev.allot.engine;

import dev.allot.engine.cluster.Node;
import dev.allot.engine.cluster.Partition;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.Paths;
import dev.allot.engine.resources.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything that can change what the engine knows. */
public sealed interface Event {
  /** New jobs, which are admitted all or none. */
  record Submit(List<Submission> jobs) implements Event {}

  /** One job to admit. */
  record Submission(JobSpec spec, boolean held) {}

  /** Someone's wish about one job. */
  record Control(long jobId, Actor actor, Action action) implements Event {}

  /** What can be asked of a job. */
  sealed interface Action {}

  /** The actions that need no arguments. */
  enum Verb implements Action {
    CANCEL,
    HOLD,
    RELEASE,
    REQUEUE
  }

  /** A signal for a running job. */
  record Signal(String name, boolean scriptOnly) implements Action {}

  /** New values for a job; null leaves one as it is. */
  record Update(
      @Nullable String name,
      @Nullable String comment,
      @Nullable Long limitSeconds,
      @Nullable String partition,
      @Nullable String account,
      @Nullable Request request)
      implements Action {}

  /** Brings an ended job back from storage, for the events before the next decisions. */
  record Recall(Job job) implements Event {}

  /** What a node knows of a run. It may be old news, or be told twice. */
  record Report(long jobId, int attempt, @Nullable Start start, @Nullable End end)
      implements Event {}

  /** A script has started. */
  record Start(long millis, Paths paths) {}

  /** A run is over. */
  record End(
      long millis,
      Cause cause,
      @Nullable Integer exitCode,
      @Nullable Integer signal,
      String message) {}

  /** Why a run is over. */
  enum Cause {
    EXITED,
    TIME_LIMIT,
    LAUNCH_FAILED,
    /** Known to be dead, with no result. */
    NODE_DIED,
    /** Given up, and possibly still alive. */
    NODE_LOST
  }

  /** All the nodes there are. Jobs start from now on. */
  record Inventory(List<Node> nodes) implements Event {}

  /** What is known of the nodes may be out of date. No job starts until the next inventory. */
  record InventoryLost() implements Event {}

  /** A node is new or has changed. */
  record NodeChanged(Node node) implements Event {}

  /** A node is gone for good. */
  record NodeRemoved(String name) implements Event {}

  /** A partition that is new, or else one that replaces its namesake. */
  record PutPartition(Partition partition, boolean isNew) implements Event {}

  /** A partition is to go. */
  record DeletePartition(String name) implements Event {}
}
