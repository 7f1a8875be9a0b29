package dev.allot.engine.model.jobs;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * The jobs that a job waits for, and which of those conditions are already decided. A decided
 * condition keeps its result, so the other job may then leave memory.
 *
 * @param any whether one term is enough; otherwise all are needed
 * @param cancelIfNever whether the job is cancelled once it can never start, instead of staying
 */
public record Dependencies(List<Term> terms, boolean any, boolean cancelIfNever) {
  public static final Dependencies NONE = new Dependencies(List.of(), false, false);
  public static final int MAX_TERMS = 10_000;

  /** Over all the jobs of one owner that have not ended. */
  public static final int MAX_TERMS_PER_OWNER = 1_000_000;

  private static final int TERMS_PER_JOB = 16;

  /** What a term asks of its parent. Of an array, it asks that of all tasks. */
  public enum Kind {
    /** It has started, or has ended without. */
    AFTER,
    AFTER_OK,
    /** It has ended in any state but COMPLETED; of an array, any of its tasks has. */
    AFTER_NOT_OK,
    AFTER_ANY,
    /** Its task with the same index has completed. Unless both are arrays, as AFTER_OK. */
    AFTER_CORRESPONDING,
    /** The owner's earlier jobs of the same name have ended. It has no parent. */
    SINGLETON
  }

  /** Whether a term is met. */
  public enum Status {
    OPEN,
    MET,
    NEVER
  }

  /**
   * What is known of a term, or of them all.
   *
   * @param metMillis from when it is met, which a delay may put in the future
   * @param cause why it never will be, naming the job that failed first
   */
  public record Verdict(Status status, long metMillis, String cause) {
    public static final Verdict OPEN = new Verdict(Status.OPEN, 0, "");

    public static Verdict met(long millis) {
      return new Verdict(Status.MET, millis, "");
    }

    public static Verdict never(String cause) {
      return new Verdict(Status.NEVER, 0, cause);
    }
  }

  /**
   * One condition.
   *
   * @param index one task of the parent array, or {@link IndexSet#NONE} for the whole parent
   * @param delaySeconds for AFTER, how long after
   * @param failedTasks for AFTER_CORRESPONDING once it is met, the tasks for which it is not
   */
  public record Term(
      Kind kind, long jobId, int index, long delaySeconds, Verdict verdict, IndexSet failedTasks) {
    public static Term open(Kind kind, long jobId, int index, long delaySeconds) {
      return new Term(kind, jobId, index, delaySeconds, Verdict.OPEN, IndexSet.EMPTY);
    }

    public boolean isOpen() {
      return verdict.status() == Status.OPEN;
    }

    public Term settled(Verdict newVerdict, IndexSet failed) {
      return new Term(kind, jobId, index, delaySeconds, newVerdict, failed);
    }

    /** As users name the parent. */
    public String parent() {
      return jobId + (index == IndexSet.NONE ? "" : "_" + index);
    }
  }

  public Dependencies {
    terms = List.copyOf(terms);
  }

  /**
   * As how many plain jobs one with these terms counts, where the work of looking at jobs is
   * bounded.
   */
  public int weight() {
    return 1 + terms.size() / TERMS_PER_JOB;
  }

  public Dependencies withTerms(List<Term> newTerms) {
    return new Dependencies(newTerms, any, cancelIfNever);
  }

  /** What the terms say together, given what each says. */
  public Verdict verdict(Function<Term, Verdict> verdictOf) {
    Verdict met = null;
    Verdict never = null;
    boolean open = false;
    for (Term term : terms) {
      Verdict one = verdictOf.apply(term);
      open |= one.status() == Status.OPEN;
      if (one.status() == Status.NEVER && never == null) {
        never = one;
      } else if (one.status() == Status.MET
          && (met == null || any == (one.metMillis() < met.metMillis()))) {
        met = one;
      }
    }
    Verdict decisive = any ? met : never;
    if (decisive != null || open) {
      return decisive != null ? decisive : Verdict.OPEN;
    }
    return Objects.requireNonNullElse(any ? never : met, Verdict.met(0));
  }
}
