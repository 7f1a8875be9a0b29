package dev.allot.cli.warm;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says when the warm process has been without a call for long enough. */
final class RestTimer {
  private static final Duration USUAL = Duration.ofMinutes(1);

  /**
   * In a job its memory counts against the job's, so there it stays only while calls keep coming.
   */
  private static final Duration IN_JOB_FOR_EACH_CALL = Duration.ofMillis(50);

  private static final Duration IN_JOB_AT_MOST = Duration.ofSeconds(5);

  private final Optional<Duration> chosen;
  private final boolean inJob;
  private int running;
  private long served;
  private long restingSince = System.nanoTime();

  RestTimer(Map<String, String> environment) {
    chosen =
        Optional.ofNullable(environment.get("ALLOT_WARM_SECONDS"))
            .filter(text -> text.matches("\\d{1,9}"))
            .map(text -> Duration.ofSeconds(Long.parseLong(text)));
    inJob = environment.containsKey("SLURM_JOB_ID");
  }

  synchronized void began() {
    running++;
  }

  synchronized void ended() {
    running--;
    served++;
    restingSince = System.nanoTime();
  }

  /** How long it has been without a call. */
  synchronized Duration rested() {
    return running > 0 ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - restingSince);
  }

  /** How much longer it stays if no call comes. */
  synchronized Duration left() {
    Duration earned =
        Collections.min(
            List.of(IN_JOB_FOR_EACH_CALL.multipliedBy(Math.max(1, served)), IN_JOB_AT_MOST));
    return chosen.orElse(inJob ? earned : USUAL).minus(rested());
  }
}
