package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.policy.Backfill;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.policy.Weights;
import dev.allot.engine.resources.Request;
import dev.allot.engine.topology.Topology;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobsPerUserTest {
  private static final Engine.Settings SETTINGS =
      new Engine.Settings(60_000, 10, 2, Comparator.naturalOrder());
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
        new Engine(SETTINGS, Policy.plain(Weights.DEFAULT, Backfill.DEFAULT), jobs, jobs.size());
    engine.apply(new Event.Inventory(List.of(Scenario.node("n1", 1)), Topology.FLAT), 0);
    return engine;
  }
}
