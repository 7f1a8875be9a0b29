package dev.allot.engine.model.resources;

import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The limits of a QOS, an account or a member. Each is on a resource, on a licence, or on {@link
 * #NODES}, {@link #RUNNING}, {@link #SUBMITTED} or {@link #BILLING}. Whatever is not named has no
 * limit.
 */
public record Limits(Map<Kind, SortedMap<String, Long>> byKind) {
  public static final String NODES = "nodes";

  /** Jobs that hold nodes. Multiplied by time, it is the time for which they run. */
  public static final String RUNNING = "running";

  /** Jobs and array tasks that are pending or running. */
  public static final String SUBMITTED = "submitted";

  public static final String BILLING = "billing";

  /** Before the name of a licence. */
  public static final String LICENCE = "licence:";

  public static final Limits NONE = new Limits(Map.of());

  /** What a limit is a limit of. A job is checked against them in this order. */
  public enum Kind {
    TIME_PER_JOB,
    PER_JOB,
    PER_NODE,
    LEAST_PER_JOB,
    BUDGET,
    RUNNING_TIME,
    TOTAL,
    PER_USER,
    PER_ACCOUNT;

    /** Whether other jobs count against it too. */
    public boolean isShared() {
      return this != TIME_PER_JOB && this != PER_JOB && this != PER_NODE && this != LEAST_PER_JOB;
    }

    /** Whether its amounts are multiplied by seconds. */
    public boolean isOfTime() {
      return this == TIME_PER_JOB || this == BUDGET || this == RUNNING_TIME;
    }

    /** Whether it holds for an account and all below it together, and so is not handed down. */
    public boolean isOfGroup() {
      return this == TOTAL || this == BUDGET || this == RUNNING_TIME;
    }
  }

  public SortedMap<String, Long> of(Kind kind) {
    return byKind.getOrDefault(kind, Collections.emptySortedMap());
  }

  public boolean isEmpty() {
    return byKind.isEmpty();
  }

  /** These limits with more of one kind, which replace those of the same names. */
  public Limits with(Kind kind, Map<String, Long> amounts) {
    if (amounts.isEmpty()) {
      return this;
    }
    SortedMap<String, Long> merged = new TreeMap<>(of(kind));
    merged.putAll(amounts);
    Map<Kind, SortedMap<String, Long>> all = new EnumMap<>(Kind.class);
    all.putAll(byKind);
    all.put(kind, Collections.unmodifiableSortedMap(merged));
    return new Limits(Collections.unmodifiableMap(all));
  }

  public Limits with(Kind kind, Resources amounts) {
    Map<String, Long> named = new HashMap<>();
    amounts.forEach(named::put);
    return with(kind, named);
  }

  /** With a limit on a job's time, unless that is 0. */
  public Limits withMaxSeconds(long seconds) {
    return seconds == 0 || of(Kind.TIME_PER_JOB).getOrDefault(RUNNING, Long.MAX_VALUE) < seconds
        ? this
        : with(Kind.TIME_PER_JOB, Map.of(RUNNING, seconds));
  }

  /** These limits, with what they leave open taken from those of the account above. */
  public Limits under(Limits above) {
    Limits all = this;
    for (Kind kind : above.byKind.keySet()) {
      all = kind.isOfGroup() ? all : all.with(kind, above.of(kind)).with(kind, of(kind));
    }
    return all;
  }
}
