package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.model.jobs.JobState.PENDING;
import static dev.allot.engine.model.jobs.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Request;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The node n1 can do everything. The node "far" has a backend that can only start and end jobs. */
class BackendsTest {
  private static final Requester ROOT = new Requester("root", true);
  private static final Event.Signal USR1 = new Event.Signal("USR1", Event.Reach.ALL);

  private final Scenario cluster = new Scenario(List.of(Scenario.node("n1", 1), far()));

  @BeforeEach
  void addItsPartition() {
    cluster.set(
        site ->
            site.partitions.add(
                Partition.open("far", null, false, Rank.PLAIN).withBackendName("away")));
  }

  @Test
  void aPartitionHasOnlyTheNodesOfItsBackend() {
    long here = cluster.submit(job());
    long waiting = cluster.submit(job());
    long there = cluster.submit(job().in("far"));

    assertThat(List.of(cluster.state(here), cluster.state(waiting), cluster.state(there)))
        .containsExactly(RUNNING, PENDING, RUNNING);
    assertThat(cluster.job(there).run().parts().getFirst().node()).isEqualTo("far");
  }

  @Test
  void aControlThatOneTaskCannotTakeIsRefusedForTheWholeArray() {
    long array = cluster.submit(job().in("batch", "far").array(1, 2, 0));
    long here = cluster.task(array, 1).id();
    long there = cluster.task(array, 2).id();
    cluster.confirm(here);
    cluster.confirm(there);

    for (Event.Action action : List.of(Event.Suspension.SUSPEND, USR1)) {
      for (long id : List.of(array, there)) {
        assertThat(cluster.control(id, ROOT, action))
            .isInstanceOfSatisfying(
                Outcome.Refused.class,
                refusal ->
                    assertThat(refusal.message())
                        .contains(array + "_2", "its backend, toy away, cannot"));
        assertThat(cluster.lastOrders()).isEmpty();
      }
    }
    assertThat(List.of(cluster.state(here), cluster.state(there))).containsOnly(RUNNING);
    assertThat(cluster.control(here, ROOT, Event.Suspension.SUSPEND))
        .isInstanceOf(Outcome.Accepted.class);
  }

  @Test
  void aVictimThatCannotBeSuspendedIsRequeuedAndChargedUntilItEnds() {
    cluster.set(
        site -> site.qos.add(Qos.unlimited("low", new Rank(0, -1, Rank.Preemption.SUSPEND, 0))));
    long victim = cluster.submit(job().in("far").qos("low"));
    cluster.confirm(victim);
    long high = cluster.submit(job().in("far"));
    cluster.pass(5000);
    assertThat(List.of(cluster.state(victim), cluster.state(high)))
        .containsExactly(JobState.REQUEUING, PENDING);

    cluster.end(victim, Event.Cause.EXITED, 143);

    assertThat(List.of(cluster.state(victim), cluster.state(high)))
        .containsExactly(PENDING, RUNNING);
    assertThat(cluster.chargedMillis(victim)).isEqualTo(5000);
  }

  @Test
  void aSuspensionThatItsBackendCanNoLongerMakeBecomesARequeue() {
    cluster.set(
        site -> site.qos.add(Qos.unlimited("low", new Rank(0, -1, Rank.Preemption.SUSPEND, 30))));
    Node able = far(Backend.Capability.SUSPENSION);
    cluster.apply(new Event.NodeChanged(able));
    long victim = cluster.submit(job().in("far").qos("low").memory(Request.Memory.Per.NODE, 10));
    cluster.confirm(victim);
    cluster.submit(job().in("far").memory(Request.Memory.Per.NODE, 10));
    assertThat(cluster.job(victim).run().eviction().how()).isEqualTo(Rank.Preemption.SUSPEND);

    cluster.apply(new Event.NodeChanged(far()));
    cluster.pass(30_000);

    assertThat(cluster.state(victim)).isEqualTo(JobState.REQUEUING);
  }

  @Test
  void aPartitionMayNotAskItsBackendForWhatItCannotDo() {
    Partition plain = cluster.snapshot().policy().partition("far").orElseThrow();
    for (Partition asking :
        List.of(
            plain.withRank(new Rank(0, 0, Rank.Preemption.SUSPEND, 0)),
            plain.withSharing(new Sharing(Sharing.Mode.SPREAD_N_SHARE, 0.9)))) {
      assertThat(cluster.set(site -> site.partitions.set(1, asking)))
          .isInstanceOfSatisfying(
              Outcome.Refused.class,
              refusal -> assertThat(refusal.message()).startsWith("its backend, toy away, cannot"));
    }
  }

  private static Node far(Backend.Capability... capabilities) {
    return new Node(
        "far",
        Scenario.node("far", 1).capacity(),
        List.of(),
        Set.of(),
        0,
        true,
        new Backend("toy", "away", Set.of(capabilities), Set.of()));
  }
}
