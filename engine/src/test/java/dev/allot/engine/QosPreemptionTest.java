package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Request;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A QOS's list of those that it preempts, which is no order of the queue. */
class QosPreemptionTest {
  private final Scenario cluster = Scenario.withNodes(1, 1);

  private void furnish(Rank.Preemption how) {
    cluster.set(
        site -> {
          site.useDefaults();
          site.qos.add(Qos.unlimited("spare", new Rank(100, 0, how, 0)));
          site.qos.add(Qos.unlimited("paid", Rank.PLAIN).withPreempts(Set.of("spare")));
          site.qos.add(Qos.unlimited("long", new Rank(10, 0, Rank.Preemption.OFF, 0)));
          site.qos.add(Qos.unlimited("tiered", new Rank(0, 5, Rank.Preemption.OFF, 0)));
        });
  }

  @ParameterizedTest
  @CsvSource({"paid, RUNNING", "normal, PENDING", "tiered, PENDING"})
  void aNamedQosGivesWayOnlyToThoseThatNameIt(String qos, JobState state) {
    furnish(Rank.Preemption.CANCEL);
    cluster.submit(Ask.job().qos("spare").seconds(5000));

    long id = cluster.submit(Ask.job().qos(qos).seconds(5000));
    cluster.runUntil(cluster.now() + 10_000);

    assertThat(cluster.state(id)).isEqualTo(state);
  }

  @Test
  void theRightToPreemptPutsAJobBeforeNoThirdParty() {
    furnish(Rank.Preemption.REQUEUE);
    long running = cluster.submit(Ask.job());
    cluster.submit(Ask.job().qos("paid"));
    cluster.submit(Ask.job().qos("spare"));
    long higher = cluster.submit(Ask.job().qos("long"));

    cluster.finish(running);

    assertThat(cluster.state(higher)).isEqualTo(JobState.RUNNING);
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUEUE", "SUSPEND"})
  void aVictimOfHigherPriorityDoesNotTakeItsNodesBack(Rank.Preemption how) {
    furnish(how);
    long victim =
        cluster.submit(Ask.job().qos("spare").seconds(5000).memory(Request.Memory.Per.NODE, 1));
    cluster.runUntil(cluster.now() + 10_000);

    long paid =
        cluster.submit(Ask.job().qos("paid").seconds(100).memory(Request.Memory.Per.NODE, 1));
    cluster.runUntil(cluster.now() + 10_000);
    assertThat(cluster.state(paid)).isEqualTo(JobState.RUNNING);
    cluster.runUntil(cluster.now() + 100_000);

    assertThat(cluster.state(victim)).isEqualTo(JobState.RUNNING);
    assertThat(cluster.job(victim).attempt()).isEqualTo(how == Rank.Preemption.REQUEUE ? 2 : 1);
  }
}
