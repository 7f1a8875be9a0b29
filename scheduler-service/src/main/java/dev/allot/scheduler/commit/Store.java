package dev.allot.scheduler.commit;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Policy;
import java.util.List;

/** The scheduler's durable state, as the commit loop uses it. Any method may throw. */
public interface Store {
  /**
   * What a new leader starts from, besides the jobs.
   *
   * @param accounts as accounting last gave them
   * @param lastChange the number of the last change of state
   * @param restored whether it comes from a backup, and nothing has been committed since
   */
  record State(
      Policy policy,
      Event.SetAccounts accounts,
      long lastJobId,
      long lastChange,
      boolean restored) {}

  /** A commit's name. The time tells it from one that a database which went back has lost. */
  record Mark(long number, long millis) {
    /** Of no commit. */
    public static final Mark NONE = new Mark(-1, 0);
  }

  /**
   * How the jobs that have not ended differ from what they were.
   *
   * @param whole whether these are all of them, because the earlier commit is not known
   * @param touched the ids of the jobs that have changed, of which those not in {@code jobs} have
   *     ended
   */
  record Difference(Mark upTo, boolean whole, List<Long> touched, List<Job> jobs) {}

  /** A request id is its owner's alone. */
  record RequestKey(String owner, String requestId) {
    public static RequestKey of(JobSpec spec) {
      return new RequestKey(spec.owner(), spec.payload().requestId());
    }
  }

  /**
   * One transaction. Its changes are numbered from {@code firstChange}.
   *
   * @param formerLastJobId the jobs with higher ids are new
   * @param endsRestore whether it is the first since a backup was restored
   */
  record Commit(
      long epoch,
      Mark mark,
      Decisions decisions,
      long formerLastJobId,
      long firstChange,
      List<Content> contents,
      boolean endsRestore) {}

  /** A later leader exists. */
  final class DeposedException extends RuntimeException {
    public DeposedException(long epoch) {
      super("Epoch " + epoch + " is over: another leader has taken the lease");
    }
  }

  State load();

  /** What has been committed since, as of one moment. */
  Difference since(Mark mark);

  List<Job> findByRequest(List<RequestKey> keys);

  List<Job> findById(List<Long> ids);

  /** Stores all or nothing, and nothing unless the epoch is the latest. */
  void commit(Commit commit);
}
