package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static dev.allot.engine.Scenario.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.Node;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random work on random clusters, with cancels, failures and restarts. */
class InvariantsTest {
  private static final String[] GPU_TYPES = {"a100", "v100"};

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nothingIsOvercommittedEveryJobEndsAndTheSameInputGivesTheSameSchedule(int seed) {
    Scenario cluster = play(seed);

    assertThat(cluster.jobs()).allMatch(job -> job.state().hasEnded());
    assertThat(play(seed).history).isEqualTo(cluster.history);
    for (Job job : cluster.jobs()) {
      if (job.attempt() == 1 && job.run() != null) {
        assertThat(cluster.chargedMillis(job.id()))
            .isEqualTo(job.ending().millis() - job.run().startMillis());
      }
    }
  }

  private static Scenario play(int seed) {
    Random random = new Random(seed);
    List<Node> nodes = new ArrayList<>();
    for (int i = random.nextInt(1, 7); i > 0; i--) {
      String[] gpus =
          random.ints(random.nextInt(4), 0, 2).mapToObj(t -> GPU_TYPES[t]).toArray(String[]::new);
      nodes.add(node("n" + i, random.nextInt(1, 9), gpus));
    }
    Scenario cluster = new Scenario(nodes);
    for (int step = 0; step < 150; step++) {
      act(cluster, random);
      checkCapacity(cluster, nodes);
      assertThat(cluster.decide().changes()).as("a second pass").isEmpty();
    }
    for (List<Job> running = running(cluster); !running.isEmpty(); running = running(cluster)) {
      cluster.finish(running.getFirst().id());
    }
    return cluster;
  }

  private static void act(Scenario cluster, Random random) {
    List<Job> running = running(cluster);
    long anyJob = 1L + random.nextInt(1 + cluster.jobs().size());
    long runningJob = running.isEmpty() ? 0 : running.get(random.nextInt(running.size())).id();
    switch (random.nextInt(running.isEmpty() ? 8 : 14)) {
      case 0, 1, 2, 3 -> cluster.offer(randomJob(random));
      case 4 -> cluster.pass(random.nextInt(100_000));
      case 5 -> cluster.control(anyJob, ADA, Event.Verb.CANCEL);
      case 6 -> cluster.control(anyJob, ADA, Event.Verb.REQUEUE);
      case 7 -> cluster.restart();
      case 8 -> cluster.end(runningJob, Event.Cause.NODE_DIED, null);
      case 9, 10 -> cluster.confirm(runningJob);
      default -> cluster.finish(runningJob);
    }
  }

  private static Ask randomJob(Random random) {
    Ask ask = job().nodes(random.nextInt(3)).tasks(random.nextInt(7)).cpus(random.nextInt(3));
    return switch (random.nextInt(6)) {
      case 0 -> ask.exclusive();
      case 1 -> ask.memory(Request.Memory.Per.CPU, random.nextInt(3000));
      case 2 -> ask.memory(Request.Memory.Per.NODE, random.nextInt(5000));
      case 3 ->
          ask.gpus(
              List.of(Request.Gpus.Scope.values()).get(random.nextInt(3)),
              random.nextInt(1, 4),
              random.nextBoolean() ? "" : GPU_TYPES[random.nextInt(2)]);
      default -> ask.tasksPerNode(random.nextInt(4));
    };
  }

  private static List<Job> running(Scenario cluster) {
    return cluster.jobs().stream().filter(job -> job.state().holdsNodes()).toList();
  }

  private static void checkCapacity(Scenario cluster, List<Node> nodes) {
    for (Node node : nodes) {
      List<Share> shares =
          running(cluster).stream()
              .flatMap(job -> job.presentRun().shares().stream())
              .filter(share -> share.node().equals(node.name()))
              .toList();
      Resources held = shares.stream().map(Share::held).reduce(Resources.NONE, Resources::plus);
      assertThat(node.capacity().covers(held)).as("%s holds %s", node, held).isTrue();
      assertThat(shares.stream().flatMap(share -> share.gpuIndices().stream()))
          .doesNotHaveDuplicates();
    }
  }
}
