package dev.allot.platform.background;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tasks that repeat, each on a thread of its own. A run of failures is logged once. */
public final class TaskRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);

  private final List<ScheduledExecutorService> threads = new ArrayList<>();

  /** The consequence is what the log says while the task fails. */
  public void every(Duration pause, String consequence, Runnable task) {
    ScheduledExecutorService thread =
        Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().name("chore").factory());
    threads.add(thread);
    AtomicBoolean failing = new AtomicBoolean();
    var _ =
        thread.scheduleWithFixedDelay(
            () -> {
              try {
                task.run();
                failing.set(false);
              } catch (RuntimeException failure) {
                if (!failing.getAndSet(true) && !thread.isShutdown()) {
                  LOG.warn("{}: {}", consequence, failure.getMessage());
                }
              }
            },
            1000,
            pause.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    threads.forEach(ScheduledExecutorService::shutdownNow);
  }
}
