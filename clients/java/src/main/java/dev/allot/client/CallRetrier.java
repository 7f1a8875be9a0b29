package dev.allot.client;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Repeats one call that has failed, for as long as the cause is an outage and its rule allows. It
 * is made only after the first failure, so that a command that meets none never loads Failsafe.
 */
final class CallRetrier {
  /** A failover is over within this time, so a shorter outage is not mentioned. */
  private static final Duration QUIET = Duration.ofSeconds(10);

  /** A stream that lasted this long was being served, so the outage before it had ended. */
  private static final Duration SERVED = Duration.ofSeconds(15);

  private final RetryRule rule;
  private final Duration limit;
  private final Consumer<String> notes;
  private ApiException latest;
  private long outageStart;
  private boolean maybeDone;
  private boolean mentioned;

  /** The first attempt began at {@code start}, a reading of {@link System#nanoTime}. */
  CallRetrier(
      RetryRule rule, Duration limit, Consumer<String> notes, ApiException first, long start) {
    this.rule = rule;
    this.limit = limit;
    this.notes = notes;
    latest = first;
    maybeDone = first.maybeDone();
    outageStart = rule == RetryRule.FOLLOWING ? System.nanoTime() : start;
  }

  <T> T retry(Supplier<T> call) {
    // The jitter keeps many waiting clients from returning at the same instant.
    RetryPolicy<T> policy =
        RetryPolicy.<T>builder()
            .handleIf(failure -> failure instanceof ApiException && mayRetry())
            .withBackoff(Duration.ofMillis(75), Duration.ofMillis(750))
            .withJitter(1.0 / 3)
            .withMaxRetries(-1)
            .onRetryScheduled(_ -> mentionIfLong())
            .build();
    try {
      return Failsafe.with(policy)
          .get(
              context -> {
                if (context.isFirstAttempt()) {
                  throw latest;
                }
                Thread.sleep(latest.retryAfter());
                return attempt(call);
              });
    } catch (ApiException last) {
      throw last.isOutage() && maybeDone ? withDoubt(last) : last;
    } catch (FailsafeException _) {
      Thread.currentThread().interrupt();
      throw new ClientException("interrupted while waiting for the cluster");
    }
  }

  private <T> T attempt(Supplier<T> call) {
    long start = System.nanoTime();
    try {
      return call.get();
    } catch (ApiException failure) {
      latest = failure;
      maybeDone |= failure.maybeDone();
      if (rule == RetryRule.FOLLOWING && since(start).compareTo(SERVED) > 0) {
        outageStart = System.nanoTime();
        mentioned = false;
      }
      throw failure;
    }
  }

  private boolean mayRetry() {
    return latest.isOutage()
        && !(rule == RetryRule.AT_MOST_ONCE && maybeDone)
        && since(outageStart).plus(latest.retryAfter()).compareTo(limit) < 0;
  }

  private void mentionIfLong() {
    if (!mentioned && since(outageStart).compareTo(QUIET) > 0) {
      mentioned = true;
      notes.accept(
          latest.withAdvice("Trying again for up to " + limit.toSeconds() + " s.").getMessage());
    }
  }

  private ApiException withDoubt(ApiException last) {
    return switch (rule) {
      case AT_MOST_ONCE ->
          last.withAdvice("It may have been done all the same; check before you repeat it.");
      case SUBMISSION ->
          last.withAdvice(
              "The job may have been queued all the same; look for it before you submit it again.");
      case BRIEF, FOLLOWING -> last;
    };
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }
}
