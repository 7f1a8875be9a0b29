package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.explain.Trial;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.PriorityWeights;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ForecastJobTest {
  @Test
  void aForecastShowsTheJobAsAdmittedEvenIfItWouldStartAtOnce() {
    EngineSettings settings = new EngineSettings(60_000, 10, Comparator.naturalOrder());
    Engine engine =
        new Engine(settings, Policy.plain(PriorityWeights.DEFAULT, Backfill.DEFAULT), List.of(), 7);
    Node node = new Node("n1", Resources.of(1, 1024), List.of(), Set.of(), 0, true);
    engine.apply(new Event.Inventory(List.of(node), Topology.FLAT), 0);
    Event.Submission submission =
        new Event.Submission(JobSpec.of("ada", Request.ofTasks(1)), false);

    Job job = Trial.of(settings, engine.snapshot(), List.of(), submission, 0).admitted();

    assertThat(job.id()).isEqualTo(8);
    assertThat(job.state()).isEqualTo(JobState.PENDING);
    assertThat(job.spec().partitions()).containsExactly("batch");
  }
}
