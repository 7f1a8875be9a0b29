package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.node;
import static dev.allot.engine.model.jobs.JobState.PENDING;
import static dev.allot.engine.model.jobs.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.queue.WaitReasons;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackfillTest {
  @Test
  void aShortJobPassesABlockedWideOneWhichStillStartsOnTime() {
    Scenario cluster = Scenario.withNodes(2, 1);
    cluster.submit(job().seconds(100));
    long wide = cluster.submit(job().nodes(2));
    long promised = cluster.plannedStart(wide);

    long tooLong = cluster.submit(job().seconds(101));
    long fitting = cluster.submit(job().seconds(100));
    assertThat(cluster.state(fitting)).isEqualTo(RUNNING);
    assertThat(cluster.reason(tooLong).message()).contains("behind job " + wide);
    assertThat(cluster.reason(wide).word()).isEqualTo("Resources");

    cluster.runFor(100);
    assertThat(cluster.job(wide).run().startMillis()).isEqualTo(promised);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStreamOfSmallJobsDoesNotStarveAWideOne(boolean defaults) {
    Scenario cluster = Scenario.withNodes(4, 1);
    if (defaults) {
      cluster.set(Site::useDefaults);
    }
    cluster.submit(job().seconds(400));
    long wide = cluster.submit(job().nodes(4).seconds(86_400));
    long due = cluster.now() + (defaults ? Backfill.DEFAULT.minPatienceSeconds() : 400) * 1000;

    while (cluster.now() < due + 1_000_000) {
      cluster.submit(job().seconds(400));
      cluster.runFor(100);
    }

    assertThat(cluster.job(wide).run().startMillis()).isLessThanOrEqualTo(due);
  }

  @Test
  void ofTwoGangsOneGetsAllAndTheOtherNothing() {
    Scenario cluster = Scenario.withNodes(100, 1);

    cluster.offer(job().nodes(100), job().nodes(100));

    assertThat(cluster.nodesOf(1)).hasSize(100);
    assertThat(cluster.job(2).run()).isNull();
  }

  @Test
  void equalSharesNeverLeaveAFittingJobWaitingOnAnIdleCluster() {
    Scenario cluster = new Scenario(List.of(node("g", 8, "a100", "a100", "a100")));
    cluster.set(Site::useDefaults);

    cluster.offer(
        job().gpus(Request.Gpus.Scope.NODE, 2, ""),
        job().by("bob").gpus(Request.Gpus.Scope.NODE, 2, ""));

    assertThat(cluster.jobs()).extracting(Job::state).containsExactly(RUNNING, PENDING);
  }

  @Test
  void memoryGpusAndLicencesArePromisedAsWellAsCpus() {
    Scenario cluster = new Scenario(List.of(node("g", 8, "a100", "v100")));
    cluster.set(site -> site.licences = Resources.NONE.plus("matlab", 2));
    cluster.submit(job().licence("matlab", 1).seconds(100));
    long head =
        cluster.submit(
            job()
                .licence("matlab", 2)
                .gpus(Request.Gpus.Scope.NODE, 1, "a100")
                .memory(Request.Memory.Per.NODE, 6000));

    long licence = cluster.submit(job().licence("matlab", 1));
    long memory = cluster.submit(job().memory(Request.Memory.Per.NODE, 2001));
    long gpu = cluster.submit(job().gpus(Request.Gpus.Scope.NODE, 1, ""));

    assertThat(cluster.reason(head).word()).isEqualTo("Licenses");
    assertThat(List.of(cluster.state(licence), cluster.state(memory))).containsOnly(PENDING);
    assertThat(cluster.job(gpu).run().parts().getFirst().gpuIndices()).containsExactly(1);
  }

  @ParameterizedTest
  @CsvSource({"1, RUNNING", "2, PENDING"})
  void theDepthSaysHowManyJobsAreProtected(int depth, JobState ofTheLast) {
    Scenario cluster = Scenario.withNodes(1, 4);
    cluster.set(site -> site.backfill = new Backfill(depth, false, 0, 0, 0, 0.01));
    cluster.submit(job().cpus(3).seconds(100));
    cluster.submit(job().cpus(3).seconds(100));
    cluster.submit(job().cpus(4).seconds(100));

    assertThat(cluster.state(cluster.submit(job().seconds(1000)))).isEqualTo(ofTheLast);
  }

  @ParameterizedTest
  @CsvSource({"3000, 0", "7200, 0", "7200, 1"})
  void aPlannedStartIsKeptHoweverFarOffItIs(long busySeconds, int nice) {
    Scenario cluster = Scenario.withNodes(2, 1);
    cluster.set(
        site -> {
          site.useDefaults();
          site.backfill = new Backfill(1, true, 0, 100_000, 100_000, 0.01);
        });
    cluster.submit(job().seconds(busySeconds));
    cluster.submit(job().nodes(2).seconds(60));

    long last = cluster.submit(job().seconds(10_000).with(spec -> spec.nice(nice)));

    assertThat(cluster.state(last)).isEqualTo(JobState.PENDING);
  }

  @Test
  void aJobWithALeastTimeTakesTheWholeGap() {
    Scenario cluster = Scenario.withNodes(2, 1);
    cluster.submit(job().seconds(700));
    cluster.submit(job().nodes(2));

    long id = cluster.submit(job().seconds(5000).timing(0, 0, 60));

    assertThat(cluster.job(id).run().limitSeconds()).isEqualTo(700);
  }

  @Test
  void aJobStartsInWhicheverOfItsPartitionsHasRoom() {
    Scenario cluster = Scenario.withNodes(2, 1);
    cluster.set(
        site ->
            List.of("n1", "n2")
                .forEach(
                    node ->
                        site.partitions.add(
                            Partition.open("on-" + node, Set.of(node), false, Rank.PLAIN))));

    long first = cluster.submit(job().in("on-n2", "on-n1"));
    long second = cluster.submit(job().in("on-n2", "on-n1"));

    assertThat(cluster.job(first).run().partition()).isEqualTo("on-n2");
    assertThat(cluster.job(second).run().partition()).isEqualTo("on-n1");
  }

  @Test
  void aForecastNamesTheStartBehindAllWaitingJobsAndChangesNothing() {
    Scenario cluster = Scenario.withNodes(2, 1);
    assertThat(cluster.forecast(job()).start().startMillis()).isEqualTo(cluster.now());
    IntStream.range(0, 5).forEach(i -> cluster.submit(job().seconds(100L + i)));

    WaitReasons.Start start = cluster.forecast(job()).start();
    long id = cluster.submit(job());
    cluster.runFor(300);

    assertThat(id).isEqualTo(6);
    assertThat(cluster.job(id).run().startMillis()).isEqualTo(start.startMillis());
    assertThat(cluster.job(id).run().parts()).isEqualTo(start.parts());
  }

  @Test
  void aJobBehindMoreThanOnePassCanLookAtIsReachedAndThenTheEngineRests() {
    Scenario huge = Scenario.withNodes(60_000, 1);
    huge.set(site -> site.licences = Resources.NONE.plus("matlab", 1));
    huge.submit(job().licence("matlab", 1));
    huge.offer(
        IntStream.range(0, 900)
            .mapToObj(i -> job().licence("matlab", 1).seconds(100 + i))
            .toArray(Ask[]::new));
    long last = huge.submit(job());
    long promised = huge.plannedStart(2);

    huge.pass(60_000);

    assertThat(huge.state(last)).isEqualTo(JobState.RUNNING);
    assertThat(huge.plannedStart(2)).isEqualTo(promised);
    assertThat(huge.history.getLast().wakeMillis()).isGreaterThan(huge.now() + 60_000);
  }

  @Test
  void aJobIsNotSaidToWaitBehindOneInAPartitionThatIsClosedToIt() {
    Scenario cluster = Scenario.withNodes(2, 1);
    cluster.set(
        site -> {
          site.partitions.add(Partition.open("small", Set.of("n1"), false, Rank.PLAIN));
        });
    cluster.submit(job().nodes(2));
    cluster.submit(job().in("small"));
    long first = cluster.submit(job().nodes(2));

    long id = cluster.submit(job().by("bob").nodes(2).in("small", "batch"));

    assertThat(cluster.reason(id).message()).contains("behind job " + first);
  }

  @Test
  void onlyTheRunsOnANamedNodeAreInTheWay() {
    Scenario cluster = Scenario.withNodes(2, 4);
    cluster.submit(job().cpus(4).on("n1"));
    long holder = cluster.submit(job().cpus(4).on("n2"));

    long id = cluster.submit(job().tasks(4).on("n2"));

    assertThat(cluster.why(id).blockers().getFirst().jobIds()).containsExactly(holder);
  }
}
