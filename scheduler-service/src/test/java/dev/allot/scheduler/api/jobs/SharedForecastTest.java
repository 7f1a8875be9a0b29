package dev.allot.scheduler.api.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.PriorityWeights;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.scheduler.mapping.JobMessages;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SharedForecastTest {
  private static final EngineSettings SETTINGS =
      new EngineSettings(60_000, 10_000, Comparator.naturalOrder());

  private final Engine engine =
      new Engine(
          SETTINGS, Policy.plain(PriorityWeights.ARRIVAL_ORDER, Backfill.EASY), List.of(), 0);
  private long now = 1_000_700;
  private int made;
  private final SharedForecast forecasts =
      new SharedForecast(
          SETTINGS,
          () -> Instant.ofEpochMilli(now),
          task -> {
            made++;
            task.run();
          });

  @BeforeEach
  void addANode() {
    Node node = new Node("n1", Resources.of(1, 1024), List.of(), Set.of(), 0, true);
    engine.apply(new Event.Inventory(List.of(node), Topology.FLAT), now);
  }

  @Test
  void readersShareOneForecastWhoseStartsAreInEveryReasonRoundedDown() {
    Snapshot snapshot = submit(3);

    assertThat(List.of(view(snapshot, 2).getMessage(), view(snapshot, 3).getMessage()))
        .map(message -> message.substring(message.indexOf("It is planned")))
        .containsExactly(
            "It is planned to start at 1970-01-01T01:16:40Z.",
            "It is planned to start at 1970-01-01T02:16:40Z.");
    assertThat(made).isEqualTo(1);
  }

  @Test
  void aChangeIsSeenAtOnce() {
    view(submit(3), 3);
    engine.apply(new Event.Control(2, new Requester("ada", false), Event.Verb.CANCEL), now);

    dev.allot.api.v1.Job third = view(submit(1), 3);

    assertThat(Timestamps.toMillis(third.getPlannedStart().getTime())).isEqualTo(now + 3_600_000);
    assertThat(third.getPlannedStart().hasForecastTime()).isFalse();
  }

  @Test
  void withTheBudgetSpentTheLastForecastIsShownWithItsTimeUntilThereIsMore() {
    Snapshot snapshot = submit(1000);
    for (int poll = 0; poll < 100; poll++) {
      snapshot = submit(1);
      view(snapshot, 2);
    }

    assertThat(made).isLessThan(30);
    assertThat(Timestamps.toMillis(view(snapshot, 2).getPlannedStart().getForecastTime()))
        .isEqualTo(now);
    assertThat(view(snapshot, 2).getMessage()).contains("it was planned to start");
    assertThat(view(snapshot, 1100).hasPlannedStart()).isFalse();
    now += SharedForecast.REFILL_MILLIS;
    assertThat(view(snapshot, 1100).hasPlannedStart()).isTrue();
    assertThat(view(snapshot, 2).getPlannedStart().hasForecastTime()).isFalse();
  }

  private Snapshot submit(int jobs) {
    JobSpec spec = JobSpec.of("ada", Request.ofTasks(1)).withLimitSeconds(3600);
    engine.apply(
        new Event.Submit(Collections.nCopies(jobs, new Event.Submission(spec, false))), now);
    engine.decide(now);
    return engine.snapshot();
  }

  private dev.allot.api.v1.Job view(Snapshot snapshot, long id) {
    Job job = snapshot.jobs().get(id);
    return forecasts
        .of(snapshot, Duration.ZERO)
        .addTo(JobMessages.view(job, snapshot, now), job, now)
        .build();
  }
}
