package dev.allot.platform.lease;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.allot.platform.database.ReservedPool;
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
  private static final Duration RENEWAL = Duration.ofSeconds(1);

  /** How soon a standby notices a lease that was given up. */
  private static final Duration TICK = Duration.ofMillis(200);

  private static final int QUERY_SECONDS = 3;

  private final HikariDataSource pool;

  private final Lease lease;
  private final JdbcLeaseStore store;
  private final LeaderRoute route;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("lease").daemon().factory());
  private volatile @Nullable Future<?> ticks;
  private long nextTickMillis = Long.MIN_VALUE;

  public Leadership(DataSource database, LeaderRoute route, TermListener listener) {
    this.route = route;
    pool = ReservedPool.beside(database, "lease", 1);
    pool.setConnectionTimeout(Duration.ofSeconds(QUERY_SECONDS).toMillis());
    pool.setValidationTimeout(RENEWAL.toMillis());
    pool.addDataSourceProperty("socketTimeout", QUERY_SECONDS);
    pool.addDataSourceProperty("connectTimeout", QUERY_SECONDS);
    this.store = new JdbcLeaseStore(pool, route.ownAddress());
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
    pool.close();
  }

  @Override
  public boolean isRunning() {
    return ticks != null;
  }

  /** Whether this replica leads for sure, so that what it has in memory is the latest. */
  public boolean isCertain() {
    return lease.isCertain(millis());
  }

  private static long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  private void tick() {
    // This also keeps a term that fails at once, as on a full disk, from being begun without pause.
    long now = millis();
    if (now < nextTickMillis) {
      return;
    }
    lease.tick(now);
    nextTickMillis = lease.isHeld() ? now + RENEWAL.toMillis() : now;
    try {
      route.update(lease.isHeld(), lease.isHeld() ? Optional.empty() : store.otherLeader());
    } catch (RuntimeException failure) {
      LOG.debug("Cannot find the leader", failure);
      route.update(false, Optional.empty());
    }
  }
}
