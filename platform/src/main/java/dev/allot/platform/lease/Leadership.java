package dev.allot.platform.lease;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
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
  private final JdbcLeaseStore store;
  private final LeaderRoute route;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("lease").daemon().factory());
  private volatile @Nullable Future<?> ticks;

  public Leadership(DataSource database, LeaderRoute route, TermListener listener) {
    this.route = route;
    this.store = new JdbcLeaseStore(database, route.ownAddress());
    this.lease = new Lease(store, listener, LEASE.toMillis());
  }

  /** Gives up a term that cannot go on. The next one has a new epoch, which fences this one off. */
  public void resign(long epoch) {
    if (isRunning()) {
      thread.execute(() -> lease.resign(epoch));
    }
  }

  @Override
  public void start() {
    ticks = thread.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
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

  private void tick() {
    lease.tick(TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
    try {
      route.update(lease.isHeld(), lease.isHeld() ? Optional.empty() : store.otherLeader());
    } catch (RuntimeException failure) {
      LOG.debug("Cannot find the leader", failure);
      route.update(false, Optional.empty());
    }
  }
}
