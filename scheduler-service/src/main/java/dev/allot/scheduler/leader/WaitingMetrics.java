package dev.allot.scheduler.leader;

import dev.allot.engine.Snapshot;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.platform.background.TaskRunner;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.stereotype.Component;

/** Counts waiting jobs by their reason, in the background. A deep queue is sampled. */
@Component
class WaitingMetrics {
  private static final int MOST_EXAMINED = 20_000;
  private static final Duration REFRESH = Duration.ofSeconds(5);

  WaitingMetrics(Leader leader, MeterRegistry meters, TaskRunner tasks) {
    MultiGauge gauge =
        MultiGauge.builder("allot.jobs.waiting")
            .description("Pending jobs by reason")
            .register(meters);
    tasks.every(
        REFRESH,
        "Waiting jobs are not counted",
        () ->
            gauge.register(
                leader
                    .committedIfLeading()
                    .map(committed -> rows(committed.snapshot()))
                    .orElse(List.of()),
                true));
  }

  private static List<MultiGauge.Row<?>> rows(Snapshot snapshot) {
    int step = Math.max(1, Math.ceilDiv(snapshot.jobs().size(), MOST_EXAMINED));
    Map<String, Integer> counts = new HashMap<>();
    AtomicLong seen = new AtomicLong();
    snapshot
        .jobs()
        .visit(
            0,
            Long.MAX_VALUE,
            false,
            job -> {
              if (seen.getAndIncrement() % step == 0 && job.state() == JobState.PENDING) {
                String word = snapshot.reason(job).word();
                counts.merge(word.isEmpty() ? "None" : word, step, Integer::sum);
              }
              return true;
            });
    return counts.entrySet().stream()
        .<MultiGauge.Row<?>>map(
            count -> MultiGauge.Row.of(Tags.of("reason", count.getKey()), count.getValue()))
        .toList();
  }
}
