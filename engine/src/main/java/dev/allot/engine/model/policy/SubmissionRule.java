package dev.allot.engine.model.policy;

import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.JobSize;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A submission rule. Rules are applied in order, each to the job as those before it have left it.
 *
 * @param defaults what a job gets if it has not stated it
 * @param partitions if not empty, where the job goes whatever it has stated
 * @param qos if not empty, the QOS that the job gets whatever it has stated
 * @param refusal if not empty, the job is refused in these words
 * @param last whether no further rule is applied after this one has matched
 * @param condition what a job must meet besides the match
 * @param warning if not empty, its owner is told this
 */
public record SubmissionRule(
    String name,
    Match match,
    Defaults defaults,
    List<String> partitions,
    String qos,
    String refusal,
    boolean last,
    @Nullable Predicate<Facts> condition,
    @Nullable Rewrite rewrite,
    String warning) {

  /** One with no expressions and no warning. */
  public SubmissionRule(
      String name,
      Match match,
      Defaults defaults,
      List<String> partitions,
      String qos,
      String refusal,
      boolean last) {
    this(name, match, defaults, partitions, qos, refusal, last, null, null, "");
  }

  /**
   * What a rule's expressions can see.
   *
   * @param stated the job as its owner and the earlier rules have stated it
   * @param given the same with the names and the time limit that it would get
   * @param accounts its account and those above it
   * @param arrayTasks 0 unless it is an array
   */
  public record Facts(
      JobSpec stated,
      JobSpec given,
      Supplier<JobSize> size,
      List<String> accounts,
      long arrayTasks) {}

  /**
   * Gives a job new values. Like a condition it is pure, and throws IllegalArgumentException if it
   * has no answer.
   */
  public interface Rewrite {
    JobSpec apply(Facts facts, JobSpec spec);
  }

  /** The numbers from one to another. A job that has no such number is in no bounded range. */
  public record Range(long least, long most) {
    public static final Range ANY = new Range(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  /** What a job may leave unstated. */
  public enum Field {
    TIME_LIMIT,
    MEMORY,
    PARTITION,
    ACCOUNT,
    QOS
  }

  /** A job matches when it meets every part. An empty set is met by all. */
  public record Match(
      Set<String> users,
      Set<String> accounts,
      Set<String> partitions,
      Set<String> qos,
      Set<Field> unstated,
      Range seconds,
      Range cpus,
      Range nodes,
      Range memoryPerNodeMib,
      Range memoryPerCpuMib,
      Range gpus) {}

  /** Empty text, an empty list or 0 gives nothing. */
  public record Defaults(
      List<String> partitions, String qos, String account, long seconds, long memoryPerCpuMib) {
    public static final Defaults NONE = new Defaults(List.of(), "", "", 0, 0);
  }
}
