package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static dev.allot.engine.Scenario.node;
import static dev.allot.engine.model.jobs.JobState.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random work on random clusters. {@code -Dallot.seeds=N} runs more seeds. */
class InvariantsTest {
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("allot.seeds", 20));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nothingIsOvercommittedEveryJobEndsAndTheSameInputGivesTheSameSchedule(int seed) {
    Scenario cluster = play(seed);

    assertThat(cluster.jobs())
        .filteredOn(job -> !job.state().hasEnded())
        .map(job -> job.id() + " " + job.spec().qos() + " " + cluster.reason(job.id()))
        .isEmpty();
    assertThat(play(seed).history).isEqualTo(cluster.history);
    for (Job job : cluster.jobs()) {
      if (job.attempt() == 1 && job.run() != null) {
        assertThat(cluster.chargedMillis(job.id()))
            .isEqualTo(job.run().runMillis(job.ending().millis()));
      }
    }
  }

  /** In arrival order and with exact limits, nothing but backfill could move a promise. */
  @ParameterizedTest
  @MethodSource("seeds")
  void backfillDelaysNoPromise(int seed) {
    RandomWork work = new RandomWork(new Random(seed));
    Scenario cluster = new Scenario(work.nodes());
    cluster.connect(work.topology());
    cluster.set(
        site -> {
          site.licences = Resources.NONE.plus("matlab", 3);
          site.backfill = new Backfill(1 + seed % 5, false, 0, 0, 0, 0.01);
        });
    Map<Long, Long> promised = new HashMap<>();
    for (int step = 0; step < 60; step++) {
      cluster.offer(work.plainJob());
      for (Job job : cluster.jobs()) {
        cluster
            .snapshot()
            .waits()
            .plannedStart(job)
            .ifPresent(promise -> promised.merge(job.id(), promise.startMillis(), Math::min));
      }
      cluster.runFor(work.random().nextInt(200));
    }
    cluster.runFor(200_000);

    promised.forEach(
        (id, start) ->
            assertThat(cluster.job(id).run().startMillis())
                .as("job %d", id)
                .isLessThanOrEqualTo(start));
  }

  private static Scenario play(int seed) {
    RandomWork work = new RandomWork(new Random(seed));
    List<Node> nodes = work.nodes();
    Scenario cluster = new Scenario(nodes);
    Topology topology = work.topology();
    cluster.connect(topology);
    cluster.set(site -> work.furnish(site, cluster.now()));
    if (seed % 3 == 2) {
      cluster.use(new Tree().account("a", "ada").account("b", "ada").award("a", 2));
    }
    for (int step = 0; step < 150; step++) {
      act(cluster, work);
      checkCapacity(cluster, nodes);
      cluster.connect(topology);
      cluster.connect(topology);
      assertThat(cluster.history.getLast().jobs())
          .map(job -> job.id() + " " + job.state() + " " + job.spec().qos())
          .as("a second pass")
          .isEmpty();
      assertThat(cluster.jobs())
          .filteredOn(job -> job.state() == PENDING)
          .allMatch(job -> !cluster.reason(job.id()).word().isEmpty());
    }
    for (int round = 0; round < 1000 && cluster.snapshot().jobs().size() > 0; round++) {
      onNodes(cluster).stream()
          .findFirst()
          .ifPresentOrElse(job -> cluster.finish(job.id()), () -> cluster.pass(600_000));
    }
    return cluster;
  }

  private static void act(Scenario cluster, RandomWork work) {
    Random random = work.random();
    List<Job> running = onNodes(cluster);
    long anyJob = 1L + random.nextInt(1 + cluster.jobs().size());
    long runningJob = running.isEmpty() ? 0 : work.any(running).id();
    switch (random.nextInt(running.isEmpty() ? 9 : 16)) {
      case 0, 1, 2, 3, 4 ->
          cluster.offer(work.anyJob(cluster).account(cluster.jobs().size() % 3 == 0 ? "a" : "b"));
      case 5 -> cluster.pass(random.nextInt(300_000));
      case 6 -> cluster.control(anyJob, ADA, Event.Verb.CANCEL);
      case 7 -> cluster.control(anyJob, ADA, Event.Verb.REQUEUE);
      case 8 -> cluster.restart();
      case 9 -> cluster.end(runningJob, Event.Cause.NODE_DIED, null);
      case 10, 11, 12 -> cluster.confirm(runningJob);
      default -> cluster.end(runningJob, Event.Cause.EXITED, random.nextInt(2));
    }
  }

  private static List<Job> onNodes(Scenario cluster) {
    return cluster.jobs().stream().filter(job -> job.state().holdsNodes()).toList();
  }

  private static void checkCapacity(Scenario cluster, List<Node> nodes) {
    for (Node node : nodes) {
      Resources held = Resources.NONE;
      List<Integer> gpus = new ArrayList<>();
      for (Job job : onNodes(cluster)) {
        for (NodeAllocation allocation : job.run().parts()) {
          if (allocation.node().equals(node.name())) {
            held =
                held.plus(allocation.held())
                    .plus(
                        Resources.CPU,
                        job.run().suspended() ? -allocation.held().get(Resources.CPU) : 0);
            gpus.addAll(allocation.gpuIndices());
          }
        }
      }
      assertThat(node.capacity().covers(held)).as("%s holds %s", node, held).isTrue();
      assertThat(gpus).doesNotHaveDuplicates();
    }
    assertThat(
            onNodes(cluster).stream()
                .mapToLong(job -> job.spec().request().licences().get("matlab"))
                .sum())
        .isLessThanOrEqualTo(3);
    for (Job job : onNodes(cluster)) {
      Resources held = job.run().held();
      assertThat(held.get(Resources.CPU)).isGreaterThanOrEqualTo(job.spec().request().leastCpus());
      assertThat(held.get(Resources.GPU)).isGreaterThanOrEqualTo(job.spec().request().leastGpus());
    }
  }
}
