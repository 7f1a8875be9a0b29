package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Milestone;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Request;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoryTest {
  private final Scenario cluster = Scenario.withNodes(1, 1);

  @Test
  void eachAttemptIsToldWithWhatEndedItAlsoAfterARestart() {
    preemptible(Rank.Preemption.REQUEUE);
    long id = cluster.submit(job().qos("low"));
    cluster.runUntil(cluster.now() + 5000);
    long preemptedMillis = cluster.now();
    long urgent = cluster.submit(job());
    cluster.answerOrders();
    assertThat(story(id)).endsWith("It was preempted by job 2, and requeued.");
    cluster.finish(urgent);
    cluster.end(id, Event.Cause.NODE_DIED, null);
    cluster.end(id, Event.Cause.EXITED, 3);
    cluster.control(id, Scenario.ADA, Event.Verb.REQUEUE);
    cluster.restart();
    cluster.control(id, Scenario.ADMIN, Event.Verb.CANCEL);
    cluster.answerOrders();

    assertThat(story(id))
        .containsExactly(
            "It was submitted.",
            "Attempt 1 started in partition batch on n1.",
            "It was preempted by job 2, and requeued.",
            "Attempt 2 started in partition batch on n1.",
            "It lost a node, and was requeued.",
            "Attempt 3 started in partition batch on n1.",
            "It ended as FAILED. The script exited with status 3.",
            "It was requeued by ada.",
            "Attempt 4 started in partition batch on n1.",
            "It was cancelled by operator.");
    assertThat(cluster.why(id).story().get(2).millis()).isEqualTo(preemptedMillis);
  }

  @Test
  void aSuspensionIsStillToldOnceTheJobGoesOn() {
    preemptible(Rank.Preemption.SUSPEND);
    long id = cluster.submit(job().qos("low").memory(Request.Memory.Per.NODE, 1));
    cluster.confirm(id);
    cluster.finish(cluster.submit(job().memory(Request.Memory.Per.NODE, 1)));

    assertThat(story(id)).endsWith("It was preempted by job 2, and suspended.", "It went on.");
  }

  @Test
  void onlyTheLatestAttemptsAreKept() {
    long id = cluster.submit(job());
    for (int i = 0; i < 30; i++) {
      cluster.control(id, Scenario.ADA, Event.Verb.REQUEUE);
      cluster.answerOrders();
    }

    assertThat(story(id))
        .hasSize(22)
        .startsWith("It was submitted. Its earliest attempts are not on record.")
        .endsWith("Attempt 31 started in partition batch on n1.");
  }

  private void preemptible(Rank.Preemption how) {
    cluster.set(site -> site.qos.add(Qos.unlimited("low", new Rank(0, -1, how, 0))));
  }

  private List<String> story(long id) {
    return cluster.why(id).story().stream().map(Milestone::message).toList();
  }
}
