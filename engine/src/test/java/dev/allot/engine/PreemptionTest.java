package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static dev.allot.engine.model.jobs.JobState.PENDING;
import static dev.allot.engine.model.jobs.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Request;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreemptionTest {
  private final Scenario cluster = Scenario.withNodes(1, 4);

  @ParameterizedTest
  @CsvSource({"REQUEUE, ALWAYS, PENDING", "REQUEUE, NEVER, PREEMPTED", "CANCEL, ALWAYS, PREEMPTED"})
  void aVictimHasItsGraceAndItsNodesAreKeptForThePreemptor(
      Rank.Preemption how, JobSpec.Requeue requeue, JobState fate) {
    lowGivesWay(how, 30);
    long victim = cluster.submit(job().qos("low").cpus(3).requeue(requeue));
    long high = cluster.submit(job().cpus(4));
    long intruder = cluster.submit(job().qos("low"));

    cluster.pass(29_000);
    assertThat(cluster.state(victim)).isEqualTo(RUNNING);
    cluster.restart();
    cluster.pass(1000);
    assertThat(cluster.state(victim).isStopping()).isTrue();
    cluster.end(victim, Event.Cause.EXITED, 143);

    assertThat(List.of(cluster.state(victim), cluster.state(high), cluster.state(intruder)))
        .containsExactly(fate, RUNNING, PENDING);
  }

  @Test
  void theVictimsAreThoseThatLoseTheLeastAndNoMoreThanNeeded() {
    lowGivesWay(Rank.Preemption.CANCEL, 0);
    long old = started(job().qos("low").cpus(2));
    cluster.pass(1_000_000);
    long middle = started(job().qos("low"));
    cluster.pass(1000);
    long young = started(job().qos("low"));

    cluster.submit(job());
    cluster.pass(5000);

    assertThat(List.of(cluster.state(old), cluster.state(middle), cluster.state(young)))
        .containsExactly(RUNNING, RUNNING, JobState.PREEMPTING);
  }

  @Test
  void ofHundredsOfCheapRunsOnlyThoseOnTheJobsNodesGiveWay() {
    Scenario wide = Scenario.withNodes(100, 4);
    wide.set(
        site -> site.qos.add(Qos.unlimited("low", new Rank(0, -1, Rank.Preemption.CANCEL, 0))));
    wide.submit(job().qos("low").array(1, 400, 0));

    wide.submit(job().on("n1", "n2").exclusive());

    assertThat(wide.jobs()).filteredOn(job -> job.state().isStopping()).hasSize(8);
  }

  @Test
  void noOneGivesWayInVainOrToAnEqual() {
    lowGivesWay(Rank.Preemption.REQUEUE, 0);
    cluster.submit(job().cpus(2));
    long low = cluster.submit(job().qos("low").cpus(2));

    cluster.submit(job().cpus(3));
    cluster.submit(job().qos("low").cpus(2));

    assertThat(cluster.state(low)).isEqualTo(RUNNING);
    assertThat(cluster.decide().changesNothing()).isTrue();
  }

  @Test
  void aVictimIsSparedIfThePreemptorIsCancelledInTime() {
    lowGivesWay(Rank.Preemption.CANCEL, 30);
    long victim = cluster.submit(job().qos("low").cpus(4));
    cluster.control(cluster.submit(job()), ADA, Event.Verb.CANCEL);

    cluster.pass(60_000);

    assertThat(cluster.state(victim)).isEqualTo(RUNNING);
    assertThat(cluster.job(victim).run().eviction()).isNull();
  }

  @Test
  void aVictimIsSparedIfStartsArePausedDuringItsGrace() {
    lowGivesWay(Rank.Preemption.CANCEL, 30);
    long victim = cluster.submit(job().qos("low").cpus(4));
    cluster.submit(job());
    cluster.set(site -> site.paused = true);

    cluster.pass(60_000);
    assertThat(cluster.state(victim)).isEqualTo(RUNNING);

    cluster.set(site -> site.paused = false);
    cluster.pass(30_000);
    assertThat(cluster.state(victim)).isEqualTo(JobState.PREEMPTING);
  }

  @Test
  void aJobThatAnAdministratorSuspendsLendsItsCpusAndGoesOnOnlyWhenToldAndTheyAreFree() {
    Requester root = new Requester("root", true);
    long suspended = started(job().cpus(4).memory(Request.Memory.Per.NODE, 2000));
    long waiting = cluster.submit(job().cpus(4).memory(Request.Memory.Per.NODE, 2000));
    cluster.pass(10_000);

    cluster.control(suspended, root, Event.Suspension.SUSPEND);
    assertThat(cluster.state(waiting)).isEqualTo(RUNNING);
    cluster.finish(waiting);
    cluster.pass(60_000);
    cluster.restart();
    long later = started(job().cpus(4).memory(Request.Memory.Per.NODE, 2000));
    cluster.control(suspended, root, Event.Suspension.RESUME);
    assertThat(cluster.state(suspended)).isEqualTo(JobState.SUSPENDED);

    cluster.finish(later);
    assertThat(cluster.state(suspended)).isEqualTo(RUNNING);
    cluster.control(suspended, root, Event.Suspension.SUSPEND);
    cluster.pass(60_000);
    cluster.control(suspended, root, Event.Suspension.RESUME);
    assertThat(cluster.state(suspended)).isEqualTo(RUNNING);
    cluster.pass(5000);
    cluster.finish(suspended);
    assertThat(cluster.chargedMillis(suspended)).isEqualTo(15_000);
  }

  @Test
  void aSuspendedJobKeepsItsMemoryIsNotChargedAndResumesFirst() {
    lowGivesWay(Rank.Preemption.SUSPEND, 0);
    long victim = started(job().qos("low").cpus(4).memory(Request.Memory.Per.NODE, 3000));
    long waiting = cluster.submit(job().qos("low").seconds(7200));
    cluster.pass(10_000);

    long hungry = cluster.submit(job().memory(Request.Memory.Per.NODE, 2000));
    assertThat(cluster.state(victim)).isEqualTo(RUNNING);
    cluster.control(hungry, ADA, Event.Verb.CANCEL);
    long high = cluster.submit(job().cpus(3).memory(Request.Memory.Per.NODE, 1000));
    assertThat(List.of(cluster.state(victim), cluster.state(high)))
        .containsExactly(JobState.SUSPENDED, RUNNING);

    cluster.pass(2_000_000);
    cluster.restart();
    cluster.finish(high);
    assertThat(List.of(cluster.state(victim), cluster.state(waiting)))
        .containsExactly(RUNNING, PENDING);
    cluster.pass(5000);
    cluster.finish(victim);
    assertThat(cluster.chargedMillis(victim)).isEqualTo(15_000);
  }

  @Test
  void aPartitionOfAHigherTierPreemptsToo() {
    cluster.set(
        site ->
            site.partitions.add(
                Partition.open(
                    "scavenge", null, false, new Rank(0, -1, Rank.Preemption.REQUEUE, 0))));
    long victim = cluster.submit(job().in("scavenge").cpus(4));

    cluster.submit(job());

    assertThat(cluster.state(victim)).isEqualTo(JobState.REQUEUING);
  }

  private void lowGivesWay(Rank.Preemption how, long graceSeconds) {
    cluster.set(site -> site.qos.add(Qos.unlimited("low", new Rank(0, -1, how, graceSeconds))));
  }

  private long started(Ask ask) {
    long id = cluster.submit(ask);
    cluster.confirm(id);
    return id;
  }
}
