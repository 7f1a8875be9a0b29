package dev.allot.scheduler.leader;

import dev.allot.platform.lease.LeaderRoute;
import dev.allot.scheduler.commit.StandbyCopy;
import dev.allot.scheduler.commit.Store;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Keeps this replica's copy of the queue up to date while another replica leads. */
@Component
class Standby implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Standby.class);
  private static final long INTERVAL_MILLIS = 500;

  private final StandbyCopy standbyCopy = new StandbyCopy();
  private final Store store;
  private final LeaderRoute route;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("standby").daemon().factory());
  private volatile boolean running;

  Standby(Store store, LeaderRoute route, MeterRegistry meters) {
    this.store = store;
    this.route = route;
    Gauge.builder("allot.standby.jobs", () -> route.standsBy() ? standbyCopy.size() : 0)
        .description("The jobs that a standby scheduler has in memory")
        .register(meters);
  }

  StandbyCopy standbyCopy() {
    return standbyCopy;
  }

  @Override
  public void start() {
    running = true;
    Future<?> _ =
        thread.scheduleWithFixedDelay(this::follow, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void stop() {
    running = false;
    thread.shutdownNow();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  private void follow() {
    try {
      if (route.standsBy()) {
        standbyCopy.catchUp(store);
      }
    } catch (RuntimeException failure) {
      LOG.debug("The standby's copy of the queue falls behind", failure);
    }
  }
}
