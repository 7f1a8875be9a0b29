package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.PriorityWeights;
import dev.allot.engine.model.resources.Request;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobsPerUserTest {
  private static final EngineSettings SETTINGS =
      new EngineSettings(60_000, 10, 2, Comparator.naturalOrder());
  private Engine engine = engine(List.of());

  @Test
  void anOwnerHasOnlySoManyJobsThatHaveNotEnded() {
    assertThat(submit("ada", 3))
        .isInstanceOfSatisfying(
            Outcome.Refused.class,
            refused -> assertThat(refused.kind()).isEqualTo(Outcome.Kind.FULL));
    assertThat(submit("ada", 2)).isInstanceOf(Outcome.Accepted.class);
    engine = engine(engine.decide(0).jobs());
    assertThat(submit("ada", 1)).isInstanceOf(Outcome.Refused.class);
    assertThat(submit("bob", 2)).isInstanceOf(Outcome.Accepted.class);

    assertThat(control(1, Event.Verb.CANCEL)).isInstanceOf(Outcome.Accepted.class);
    assertThat(submit("ada", 1)).isInstanceOf(Outcome.Accepted.class);
    assertThat(control(1, Event.Verb.REQUEUE)).isInstanceOf(Outcome.Refused.class);
    control(2, Event.Verb.CANCEL);
    assertThat(control(1, Event.Verb.REQUEUE)).isInstanceOf(Outcome.Accepted.class);
    assertThat(submit("ada", 1)).isInstanceOf(Outcome.Refused.class);
  }

  private Outcome submit(String owner, int jobs) {
    return engine.apply(
        new Event.Submit(
            Collections.nCopies(
                jobs, new Event.Submission(JobSpec.of(owner, Request.ofTasks(1)), true))),
        0);
  }

  private Outcome control(long id, Event.Verb verb) {
    return engine.apply(new Event.Control(id, Scenario.ADA, verb), 0);
  }

  private static Engine engine(List<Job> jobs) {
    Engine engine =
        new Engine(
            SETTINGS, Policy.plain(PriorityWeights.DEFAULT, Backfill.DEFAULT), jobs, jobs.size());
    engine.apply(new Event.Inventory(List.of(Scenario.node("n1", 1)), Topology.FLAT), 0);
    return engine;
  }
}
