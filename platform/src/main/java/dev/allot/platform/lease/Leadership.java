package dev.allot.platform.lease;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Runs a {@link Lease} on a thread for as long as the service runs. Declare it as a bean. */
public final class Leadership implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
  private static final Duration LEASE = Duration.ofSeconds(5);
  private static final Duration TICK = Duration.ofSeconds(1);

  private final Lease lease;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("lease").daemon().factory());
  private volatile @Nullable Future<?> ticks;

  public Leadership(DataSource database, TermListener listener) {
    this.lease = new Lease(new JdbcLeaseStore(database), listener, LEASE.toMillis());
  }

  /** Gives up a term that cannot go on. The next one has a new epoch, which fences this one off. */
  public void resign(long epoch) {
    if (isRunning()) {
      thread.execute(() -> lease.resign(epoch));
    }
  }

  @Override
  public void start() {
    ticks =
        thread.scheduleWithFixedDelay(
            () -> lease.tick(TimeUnit.NANOSECONDS.toMillis(System.nanoTime())),
            0,
            TICK.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  @Override
  public void stop() {
    requireNonNull(ticks).cancel(false);
    ticks = null;
    try {
      thread.submit(lease::release).get(LEASE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException failure) {
      LOG.warn("The leader lease was not released, and will run out: {}", failure.toString());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    thread.shutdown();
  }

  @Override
  public boolean isRunning() {
    return ticks != null;
  }
}
