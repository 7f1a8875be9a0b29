package dev.allot.scheduler.commit;

import dev.allot.engine.Decisions;
import dev.allot.engine.accounts.Accounts;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.policy.Policy;
import java.util.List;

/** The scheduler's durable state, as the commit loop uses it. Any method may throw. */
public interface Store {
  /**
   * What a new leader starts from.
   *
   * @param accounts as accounting last gave them
   * @param jobs those that have not ended
   * @param lastChange the number of the last change of state
   */
  record State(Policy policy, Accounts accounts, List<Job> jobs, long lastJobId, long lastChange) {}

  /** A request id is its owner's alone. */
  record RequestKey(String owner, String requestId) {
    public static RequestKey of(JobSpec spec) {
      return new RequestKey(spec.owner(), spec.payload().requestId());
    }
  }

  /** One transaction. Its changes are numbered from {@code firstChange}. */
  record Commit(long epoch, Decisions decisions, long firstChange, List<Content> contents) {}

  /** A later leader exists. */
  final class DeposedException extends RuntimeException {
    public DeposedException(long epoch) {
      super("Epoch " + epoch + " is over: another leader has taken the lease");
    }
  }

  State load();

  List<Job> findByRequest(List<RequestKey> keys);

  List<Job> findById(List<Long> ids);

  /** Stores all or nothing, and nothing unless the epoch is the latest. */
  void commit(Commit commit);
}
