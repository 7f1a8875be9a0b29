package dev.allot.engine.events;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.priority.fairshare.Price;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the engine has decided since it was last asked. The caller stores the jobs,
 * changes, charges and policy in one transaction, and only then sends the orders.
 *
 * @param jobs each job that changed, as it is now
 * @param changes every change of the state that users see, in order
 * @param policy the new one if it changed, otherwise null
 * @param wakeMillis when to decide again even if nothing happens, or {@link #NEVER}
 * @param attempts each job that went back to the queue, as it was when its run had ended
 */
public record Decisions(
    List<Job> jobs,
    List<Change> changes,
    List<Charge> charges,
    @Nullable Policy policy,
    List<Order> orders,
    long wakeMillis,
    List<Job> attempts) {
  public static final long NEVER = Long.MAX_VALUE;

  /** A job as it was when it entered a state. */
  public record Change(Job job, long millis) {}

  /**
   * What a run held for one of its intervals. It ends before it begins when the run turns out to
   * have ended within time already charged, so a run's intervals always add up to its run time.
   */
  public record Charge(Job job, String partitionQos, Price price, long fromMillis, long toMillis) {
    public long jobId() {
      return job.id();
    }

    public int attempt() {
      return job.attempt();
    }

    public int interval() {
      return job.presentRun().charges();
    }

    public JobSpec spec() {
      return job.spec();
    }

    public String partition() {
      return job.presentRun().partition();
    }

    public Resources held() {
      return job.presentRun().held();
    }
  }

  /** Something for the nodes to do. */
  public sealed interface Order {}

  /** The job's run should be as the job says. */
  public record Put(Job job) implements Order {}

  /** The run should no longer exist. */
  public record Drop(long jobId, int attempt) implements Order {}

  /** The run should get a signal. */
  public record Send(long jobId, int attempt, Event.Signal signal) implements Order {}

  /** One step of the run should get a signal. */
  public record SendToStep(long jobId, int attempt, Event.StepSignal signal) implements Order {}

  /** Has a line written to a run's output, once. */
  public record Tell(long jobId, int attempt, String text) implements Order {}

  /** Whether there is nothing to store. */
  public boolean changesNothing() {
    return jobs.isEmpty() && policy == null;
  }
}
