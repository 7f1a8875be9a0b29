package dev.allot.scheduler.leader;

import dev.allot.engine.model.jobs.Job;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Logs each change of a job's state, on a thread of its own so that a stalled log stalls no job.
 */
@Component
class JobLog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobLog.class);
  private static final int MOST_WAITING = 50_000;

  private final BlockingQueue<Job> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
  private final AtomicLong dropped = new AtomicLong();
  private final Thread thread = Thread.ofPlatform().name("job-log").daemon().start(this::run);

  void add(Job job) {
    if (LOG.isInfoEnabled() && !waiting.offer(job)) {
      dropped.incrementAndGet();
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void run() {
    try {
      while (true) {
        Job job = waiting.take();
        LOG.atInfo()
            .addKeyValue("job", job.id())
            .addKeyValue("attempt", job.attempt())
            .addKeyValue("owner", job.spec().owner())
            .log("Job {} is {}", job.label(), job.state().slurmName());
        if (waiting.isEmpty() && dropped.get() > 0) {
          LOG.warn("{} changes of jobs came too fast to be logged", dropped.getAndSet(0));
        }
      }
    } catch (InterruptedException _) {
      LOG.debug("The log of jobs is closed");
    }
  }
}
