package dev.allot.cli.client;

import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.SyntaxException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** How long a kind of call is tried again during an outage. */
enum RetryPolicy {
  /** Longer than a failover. Workflow tools give a query ten seconds. */
  BRIEF(8),
  /** As brief, but a call that may have arrived is not sent twice. */
  AT_MOST_ONCE(8),
  /** Long enough for a restart. The request id makes a repeat harmless. */
  SUBMISSION(60),
  /** For commands that run as long as a job does. Each outage is timed by itself. */
  FOLLOWING(600);

  private static final String VARIABLE = "ALLOT_RETRY_SECONDS";
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  /** A failover is over within this time, and goes unmentioned. */
  private static final long QUIET_MILLIS = 10_000;

  /** A stream that lasted this long was served, so the outage before it had ended. */
  private static final long SERVED_MILLIS = 15_000;

  private final int seconds;

  RetryPolicy(int seconds) {
    this.seconds = seconds;
  }

  <T> T call(Shell shell, Supplier<T> attempt) {
    long limitSeconds = limitSeconds(shell);
    long outageStart = 0;
    long pause = 0;
    boolean maybeDone = false;
    boolean told = false;
    while (true) {
      long start = millis();
      try {
        return attempt.get();
      } catch (ApiException e) {
        if (!e.isOutage()) {
          throw e;
        }
        maybeDone |= e.maybeDone();
        if (this == AT_MOST_ONCE && maybeDone) {
          throw e.with("It may have been done all the same; check before you repeat it.");
        }
        if (pause == 0 || (this == FOLLOWING && millis() - start > SERVED_MILLIS)) {
          outageStart = this == FOLLOWING ? millis() : start;
          pause = FIRST_PAUSE_MILLIS;
          told = false;
        }
        if (!told && millis() - outageStart > QUIET_MILLIS && limitSeconds * 1000 > QUIET_MILLIS) {
          shell.note(e.with("Trying again for up to " + limitSeconds + " s.").getMessage());
          told = true;
        }
        long left = limitSeconds * 1000 - (millis() - outageStart);
        if (left <= e.waitMillis()) {
          throw this == SUBMISSION && maybeDone
              ? e.with(
                  "The job may have been queued all the same; look for it before you submit it again.")
              : e;
        }
        // Spread out, so that many waiting commands do not return at one instant.
        long spread = ThreadLocalRandom.current().nextLong(pause / 2, pause + 1);
        sleep(Math.min(left, e.waitMillis() + spread));
        pause = Math.min(LONGEST_PAUSE_MILLIS, pause * 2);
      }
    }
  }

  private long limitSeconds(Shell shell) {
    String given = shell.environment().getOrDefault(VARIABLE, "").strip();
    if (given.isEmpty()) {
      return seconds;
    }
    if (!given.matches("\\d{1,9}")) {
      throw new CommandException(
          VARIABLE
              + " is "
              + SyntaxException.quote(given)
              + "; set it to a whole number of seconds, or unset it");
    }
    return Long.parseLong(given);
  }

  private static long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CommandException("interrupted while waiting for the cluster");
    }
  }
}
