package dev.allot.platform.background;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One piece of repeating work, on a thread of its own. A run of failures is logged once. */
public final class Task {
  private static final Logger LOG = LoggerFactory.getLogger(Task.class);

  /** One step of the work. */
  @FunctionalInterface
  public interface Step {
    /** Returns whether more is waiting, in which case the next step follows with no pause. */
    boolean run() throws IOException, InterruptedException;
  }

  private final Duration pause;
  private final String consequence;
  private final Step step;
  private final RetryPolicy<Boolean> retries;
  private final Thread thread;
  private final Semaphore wakeUps = new Semaphore(0);

  /** One latch for each caller of {@link #runAndWait} whose run has yet to begin. */
  private final BlockingQueue<CountDownLatch> callers = new LinkedBlockingQueue<>();

  private volatile boolean stopped;
  private volatile boolean failing;

  Task(Duration pause, Duration longestPause, String consequence, Step step) {
    this.pause = pause;
    this.consequence = consequence;
    this.step = step;
    this.thread = Thread.ofPlatform().name("task: " + consequence).daemon().unstarted(this::run);
    RetryPolicyBuilder<Boolean> policy =
        RetryPolicy.<Boolean>builder().withMaxRetries(-1).abortIf((_, _) -> stopped);
    this.retries =
        (longestPause.equals(pause)
                ? policy.withDelay(pause)
                : policy.withBackoff(pause, longestPause))
            .build();
  }

  /** Cuts the present or the next pause short, unless the work is failing. */
  public void wake() {
    wakeUps.release();
  }

  /**
   * Waits, for at most this long, until work that begins after this call has finished or failed.
   */
  public void runAndWait(Duration longest) {
    CountDownLatch done = new CountDownLatch(1);
    callers.add(done);
    wake();
    boolean _ = Uninterruptibles.awaitUninterruptibly(done, longest);
  }

  /** Whether its last step failed. */
  public boolean isFailing() {
    return failing;
  }

  void start() {
    thread.start();
  }

  void stop() {
    stopped = true;
    thread.interrupt();
  }

  private void run() {
    try {
      while (!stopped) {
        Boolean _ = Failsafe.with(retries).get(this::attempt);
        boolean _ = wakeUps.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException | RuntimeException failure) {
      LOG.debug("The service is stopping", failure);
    }
  }

  private boolean attempt() throws IOException, InterruptedException {
    wakeUps.drainPermits();
    List<CountDownLatch> waiting = new ArrayList<>();
    callers.drainTo(waiting);
    try {
      boolean more;
      do {
        more = step.run();
        if (failing) {
          LOG.info("No longer so: {}", consequence);
          failing = false;
        }
      } while (more && !stopped);
      return true;
    } catch (IOException | RuntimeException | Error failure) {
      if (!failing && !stopped) {
        LOG.warn("{}: {}", consequence, failure.toString());
        failing = true;
      }
      throw failure;
    } finally {
      waiting.forEach(CountDownLatch::countDown);
    }
  }
}
