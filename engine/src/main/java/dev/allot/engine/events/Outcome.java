package dev.allot.engine.events;

import java.util.List;
import java.util.Map;

/** The engine's answer to an event. */
public sealed interface Outcome {
  /**
   * The event took effect, or already had. These are the jobs that it was about, and what rules did
   * to new ones.
   */
  record Accepted(List<Long> jobIds, Map<Long, List<RuleNote>> notes) implements Outcome {
    public Accepted(List<Long> jobIds) {
      this(jobIds, Map.of());
    }
  }

  /**
   * What a submission rule did to a job that it matched.
   *
   * @param changes each as "partition to short"
   * @param warning for the job's owner, or empty
   * @param last whether it kept later rules from being applied
   */
  record RuleNote(String rule, List<String> changes, String warning, boolean last) {}

  /**
   * The event changed nothing.
   *
   * @param field the part of the request that is at fault, if one is
   * @param item which job of a submission is at fault
   */
  record Refused(Kind kind, String field, String message, int item) implements Outcome {
    public Refused(Kind kind, String message) {
      this(kind, "", message, 0);
    }

    public Refused atItem(int index) {
      return new Refused(kind, field, message, index);
    }
  }

  /** What sort of refusal it is. */
  enum Kind {
    INVALID,
    NOT_FOUND,
    ALREADY_EXISTS,
    DENIED,
    WRONG_STATE,
    /** Nothing is known of the nodes yet. */
    NOT_READY,
    /** The change was made to a version that is no longer the latest. */
    STALE,
    FULL
  }
}
