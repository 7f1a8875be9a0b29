package dev.allot.agent.spool;

import dev.allot.api.internal.v1.RunId;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that a run has in the spool. They are removed in this order, its result last. */
public enum RunFile {
  /** What to start. A supervisor claims the run by renaming it. */
  LAUNCH,
  CLAIMED,
  /** A FIFO from the agent to the supervisor. */
  ORDERS,
  /**
   * A FIFO with a byte for each change of the journal. It has a writer while a supervisor lives.
   */
  EVENTS,
  /** The starts and ends of its steps, on its first node. */
  STEPS,
  /** What it has used, as a {@link dev.allot.api.v1.NodeActivity}. */
  ACTIVITY,
  JOURNAL;

  private static final Pattern NAME = Pattern.compile("(\\d{1,18})\\.(\\d{1,9})\\.[a-z]+");

  /** A run's name in the spool, and to the supervisor. */
  public static String stem(RunId id) {
    return id.getJob() + "." + id.getAttempt();
  }

  String fileName(RunId id) {
    return stem(id) + "." + name().toLowerCase(Locale.ROOT);
  }

  static Optional<RunId> runOf(String fileName) {
    Matcher parts = NAME.matcher(fileName);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        RunId.newBuilder()
            .setJob(Long.parseLong(parts.group(1)))
            .setAttempt(Integer.parseInt(parts.group(2)))
            .build());
  }
}
