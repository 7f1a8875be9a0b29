package dev.allot.scheduler.api.jobs;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.scheduler.mapping.ForecastMessages;
import dev.allot.scheduler.settings.SchedulerSettings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/**
 * The forecast of the queue that all readers share. It is made on a thread of its own, when a
 * reader wants one and the queue has changed. The work has a budget, so that any amount of polling
 * costs only a small part of a core. Without budget, readers get the last forecast, marked as
 * stale.
 */
@Component
class SharedForecast {
  private static final Logger LOG = LoggerFactory.getLogger(SharedForecast.class);

  /** The budget gains the work of the dearest forecast in this time, and lends half of that. */
  static final long REFILL_MILLIS = 50_000;

  /** Even an unchanged queue is forecast again, since a run may have outstayed its limit. */
  static final long FRESH_MILLIS = 10_000;

  /** An older forecast is not shown at all. */
  static final long OLDEST_MILLIS = 60_000;

  /** After a dearer forecast, readers do not wait for the next while they have that one. */
  private static final long CHEAP_WORK = QueueForecast.WORK / 10;

  /** What it costs to look through the queue, for each job. */
  private static final long JOB_WORK = 5;

  private record Made(Snapshot snapshot, QueueForecast forecast, long work) {}

  private final EngineSettings settings;
  private final InstantSource clock;
  private final Executor thread;
  private @Nullable Made last;
  private @Nullable CompletableFuture<Void> making;

  /** When all the work so far has been paid for. */
  private long paidMillis;

  @Autowired
  SharedForecast(SchedulerSettings settings, InstantSource clock) {
    this(settings.engine(), clock, Thread.ofPlatform().name("forecast").daemon()::start);
  }

  SharedForecast(EngineSettings settings, InstantSource clock, Executor thread) {
    this.settings = settings;
    this.clock = clock;
    this.thread = thread;
  }

  /** The best forecast of this queue that can be had in so long. */
  ForecastMessages of(Snapshot snapshot, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    // The first may be of an earlier queue.
    for (int round = 0; round < 2; round++) {
      CompletableFuture<Void> awaited = refresh(snapshot);
      if (awaited == null || !finishes(awaited, deadline)) {
        break;
      }
    }
    return latest(snapshot);
  }

  /** The one at hand, if there is one. */
  synchronized ForecastMessages latest(Snapshot snapshot) {
    return last != null && isYoungerThan(last, OLDEST_MILLIS)
        ? new ForecastMessages(last.forecast(), !isFresh(last, snapshot))
        : new ForecastMessages(QueueForecast.none(clock.millis()), false);
  }

  /** Begins a forecast if one is due, and returns the one that is worth waiting for, if any. */
  private synchronized @Nullable CompletableFuture<Void> refresh(Snapshot snapshot) {
    Made usable = last != null && isYoungerThan(last, OLDEST_MILLIS) ? last : null;
    if (usable != null && isFresh(usable, snapshot)) {
      return null;
    }
    boolean isIdle = making == null || making.isDone();
    if (isIdle && (usable == null || paidMillis - clock.millis() < REFILL_MILLIS / 2)) {
      making = CompletableFuture.runAsync(() -> make(snapshot), thread);
    } else if (isIdle) {
      return null;
    }
    return usable == null || usable.work() <= CHEAP_WORK ? making : null;
  }

  private void make(Snapshot snapshot) {
    long nowMillis = clock.millis();
    QueueForecast forecast = QueueForecast.none(nowMillis);
    long work = QueueForecast.WORK;
    try {
      forecast = QueueForecast.of(settings, snapshot, nowMillis);
      work = forecast.work() + JOB_WORK * snapshot.jobs().size();
    } catch (RuntimeException failure) {
      // It is paid for in full, or every reader would have it tried again.
      LOG.warn("The queue could not be forecast", failure);
    }
    synchronized (this) {
      last = new Made(snapshot, forecast, work);
      paidMillis =
          Math.clamp(paidMillis, nowMillis, nowMillis + REFILL_MILLIS)
              + REFILL_MILLIS * work / QueueForecast.WORK;
    }
  }

  @SuppressWarnings("ReferenceEquality") // Comparing snapshots by value would take long.
  private boolean isFresh(Made made, Snapshot snapshot) {
    return made.snapshot() == snapshot && isYoungerThan(made, FRESH_MILLIS);
  }

  private boolean isYoungerThan(Made made, long millis) {
    return Math.abs(clock.millis() - made.forecast().millis()) < millis;
  }

  /** A failure must not keep jobs from being listed. */
  private static boolean finishes(CompletableFuture<Void> forecast, long deadlineNanos) {
    try {
      Uninterruptibles.getUninterruptibly(
          forecast, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException _) {
      return false;
    } catch (ExecutionException failure) {
      LOG.warn("The queue could not be forecast", failure);
      return false;
    }
  }
}
