package dev.allot.scheduler.leader;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Scheduler;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.scheduler.commit.Store;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.springframework.stereotype.Component;

/** Measures the writer, and what it commits. Only the writer's thread records. */
@Component
public class WriterMetrics {
  private static final Duration[] WORK =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 5000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);
  private static final Duration[] WAITS =
      LongStream.of(1, 10, 60, 300, 900, 3600, 14_400, 43_200, 86_400, 259_200, 604_800)
          .mapToObj(Duration::ofSeconds)
          .toArray(Duration[]::new);

  private final Timer batches;
  private final Timer passes;
  private final Timer commits;
  private final Timer waits;
  private final Map<JobState, Counter> changes = new EnumMap<>(JobState.class);
  private final JobLog log;
  private long commitNanos;
  private volatile long lastPassNanos;
  private final AtomicLong longestPassNanos = new AtomicLong();

  WriterMetrics(MeterRegistry meters, JobLog log) {
    this.log = log;
    batches =
        Timer.builder("allot.scheduler.batches")
            .description("Batches of the writer, from the first query to the last answer")
            .register(meters);
    passes =
        Timer.builder("allot.scheduler.pass")
            .description("A batch without its commit")
            .serviceLevelObjectives(WORK)
            .register(meters);
    commits =
        Timer.builder("allot.scheduler.commit")
            .description("A batch's transaction")
            .serviceLevelObjectives(WORK)
            .register(meters);
    waits =
        Timer.builder("allot.job.wait")
            .description("From when a job could first run to its first start")
            .serviceLevelObjectives(WAITS)
            .register(meters);
    for (JobState state : JobState.values()) {
      changes.put(
          state,
          Counter.builder("allot.job.changes")
              .description("Jobs that entered a state")
              .tag("state", state.slurmName().toLowerCase(Locale.ROOT))
              .register(meters));
    }
  }

  void batch(Runnable batch) {
    long began = System.nanoTime();
    commitNanos = 0;
    batch.run();
    long nanos = System.nanoTime() - began;
    batches.record(Duration.ofNanos(nanos));
    lastPassNanos = nanos - commitNanos;
    longestPassNanos.accumulateAndGet(lastPassNanos, Math::max);
    passes.record(Duration.ofNanos(lastPassNanos));
  }

  /** The counts since this replica started. */
  public Scheduler.Builder counts() {
    Scheduler.Builder counts =
        Scheduler.newBuilder()
            .setPasses(passes.count())
            .setLastPassTime(Durations.fromNanos(lastPassNanos))
            .setLongestPassTime(Durations.fromNanos(longestPassNanos.get()))
            .setTotalPassTime(Durations.fromMicros((long) passes.totalTime(TimeUnit.MICROSECONDS)));
    changes.forEach(
        (state, counter) -> counts.putStateChanges(state.slurmName(), (long) counter.count()));
    return counts;
  }

  Store measuring(Store store) {
    return new Store() {
      @Override
      public State load() {
        return store.load();
      }

      @Override
      public Difference since(Mark mark) {
        return store.since(mark);
      }

      @Override
      public List<Job> findByRequest(List<RequestKey> keys) {
        return store.findByRequest(keys);
      }

      @Override
      public List<Job> findById(List<Long> ids) {
        return store.findById(ids);
      }

      @Override
      public void commit(Commit commit) {
        long began = System.nanoTime();
        store.commit(commit);
        commitNanos = System.nanoTime() - began;
        commits.record(Duration.ofNanos(commitNanos));
        commit.decisions().changes().forEach(WriterMetrics.this::count);
      }
    };
  }

  private void count(Decisions.Change change) {
    Job job = change.job();
    // Users see such an array as running, but its tasks are counted as they start.
    if (job.state() != JobState.DEALT_OUT) {
      requireNonNull(changes.get(job.state())).increment();
    }
    if (job.state() == JobState.RUNNING && job.attempt() == 1 && !job.presentRun().isConfirmed()) {
      waits.record(
          Duration.ofMillis(change.millis() - Math.max(job.submitMillis(), job.eligibleMillis())));
    }
    log.add(job);
  }
}
