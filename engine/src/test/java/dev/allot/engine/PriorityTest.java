package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.model.jobs.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.PriorityWeights;
import dev.allot.engine.model.policy.Qos;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PriorityTest {
  private final Scenario cluster = Scenario.withNodes(1, 4);

  static Stream<Arguments> betterAndWorse() {
    return Stream.of(
        Arguments.of("shorter", job().cpus(3).seconds(600), job().cpus(3)),
        Arguments.of("smaller", job().cpus(3), job().cpus(4)),
        Arguments.of("less nice", job().cpus(3), job().cpus(3).with(spec -> spec.nice(100))),
        Arguments.of("higher QOS", job().cpus(4).qos("gold"), job().cpus(3).seconds(60)),
        Arguments.of("higher partition", job().cpus(3).in("fast"), job().cpus(3)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("betterAndWorse")
  void theBetterJobGoesFirstThoughItCameLater(String why, Ask better, Ask worse) {
    cluster.set(
        site -> {
          site.useDefaults();
          site.qos.add(Qos.unlimited("gold", new Rank(10, 0, Rank.Preemption.OFF, 0)));
          site.partitions.add(
              Partition.open("fast", null, false, new Rank(10, 0, Rank.Preemption.OFF, 0)));
        });
    long running = cluster.submit(job().cpus(4).seconds(60));
    long earlier = cluster.submit(worse);
    long later = cluster.submit(better);
    assertThat(priority(later)).isGreaterThan(priority(earlier));

    cluster.finish(running);

    // The earlier job's guard is an hour off, and only a job that ends by then may overtake it.
    assertThat(cluster.state(later)).as(why).isEqualTo(RUNNING);
  }

  @Test
  void waitingCountsByAgeAndRelativeToTheTimeAskedFor() {
    cluster.set(site -> site.weights = new PriorityWeights(1000, 0, 0, 0, 1000, 0, 0, false, 1000));
    cluster.submit(job().cpus(4));
    long id = cluster.submit(job().seconds(5));

    cluster.pass(495_000);

    assertThat(priority(id)).isCloseTo(495 + 500, within(1e-6));
  }

  @Test
  void onlyAnAdministratorMakesAJobLessThanNice() {
    assertThat(cluster.refusal(job().with(spec -> spec.nice(-1))).kind())
        .isEqualTo(Outcome.Kind.DENIED);
  }

  private double priority(long id) {
    return cluster.snapshot().priorities(cluster.job(id), cluster.now()).getFirst().priority();
  }
}
