package dev.allot.scheduler.leader;

import dev.allot.engine.model.jobs.Job;
import dev.allot.platform.background.Task;
import dev.allot.platform.background.TaskRunner;
import java.time.Duration;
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
class JobLog {
  private static final Logger LOG = LoggerFactory.getLogger(JobLog.class);
  private static final int MOST_WAITING = 50_000;

  private final BlockingQueue<Job> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
  private final AtomicLong dropped = new AtomicLong();
  private final Task task;

  JobLog(TaskRunner tasks) {
    task = tasks.every(Duration.ofSeconds(1), "Changes of jobs are not logged", this::write);
  }

  void add(Job job) {
    if (LOG.isInfoEnabled()) {
      if (!waiting.offer(job)) {
        dropped.incrementAndGet();
      }
      task.wake();
    }
  }

  private void write() {
    for (Job job = waiting.poll(); job != null; job = waiting.poll()) {
      LOG.atInfo()
          .addKeyValue("job", job.id())
          .addKeyValue("attempt", job.attempt())
          .addKeyValue("owner", job.spec().owner())
          .log("Job {} is {}", job.label(), job.state().slurmName());
    }
    if (dropped.get() > 0) {
      LOG.warn("{} changes of jobs came too fast to be logged", dropped.getAndSet(0));
    }
  }
}
