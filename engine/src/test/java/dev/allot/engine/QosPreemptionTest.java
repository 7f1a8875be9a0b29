package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Partition;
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

  @ParameterizedTest
  @EnumSource(names = {"REQUEUE", "SUSPEND"})
  void aPreemptorThatWaitsForOtherNodesHoldsNoVictimBack(Rank.Preemption how) {
    Scenario two = Scenario.withNodes(2, 1);
    two.set(
        site -> {
          site.useDefaults();
          site.partitions.add(Partition.open("here", Set.of("n1"), false, Rank.PLAIN));
          site.partitions.add(Partition.open("there", Set.of("n2"), false, Rank.PLAIN));
          site.qos.add(Qos.unlimited("spare", new Rank(0, 0, how, 0)));
          site.qos.add(Qos.unlimited("paid", Rank.PLAIN).withPreempts(Set.of("spare")));
        });
    two.submit(small("normal", "there", 900_000));
    two.submit(small("paid", "there", 900_000));
    long victim = two.submit(small("spare", "here", 5000));
    two.runUntil(two.now() + 10_000);
    two.submit(small("paid", "here", 100));
    two.runUntil(two.now() + 10_000);
    two.submit(small("normal", "here", 50_000).by("bob"));

    two.runUntil(two.now() + 100_000);

    assertThat(two.state(victim)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aPartitionThatGivesWayDoesSoWhateverTheListsSay() {
    cluster.set(
        site -> {
          site.partitions.add(
              Partition.open("idle", null, false, new Rank(0, -1, Rank.Preemption.REQUEUE, 0)));
          site.qos.add(Qos.unlimited("paid", Rank.PLAIN).withPreempts(Set.of("normal")));
        });
    cluster.submit(Ask.job().in("idle"));

    long ordinary = cluster.submit(Ask.job());
    cluster.runUntil(cluster.now() + 10_000);

    assertThat(cluster.state(ordinary)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void theFreedNodesGoToThePreemptorAndNotToAJobOfHigherPriority() {
    furnish(Rank.Preemption.CANCEL);
    cluster.submit(Ask.job().qos("spare").seconds(5000));
    cluster.submit(Ask.job().qos("tiered").seconds(5000));

    long paid = cluster.submit(Ask.job().qos("paid").seconds(100));
    cluster.runUntil(cluster.now() + 10_000);

    assertThat(cluster.state(paid)).isEqualTo(JobState.RUNNING);
  }

  private static Ask small(String qos, String partition, long seconds) {
    return Ask.job().qos(qos).in(partition).seconds(seconds).memory(Request.Memory.Per.NODE, 1);
  }
}
