package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.node;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Random clusters, and random jobs for them. */
record RandomWork(Random random) {
  private static final List<String> GPU_TYPES = List.of("a100", "v100");

  List<Node> nodes() {
    List<Node> nodes = new ArrayList<>();
    for (int i = random.nextInt(1, 7); i > 0; i--) {
      String[] gpus =
          Stream.generate(() -> any(GPU_TYPES)).limit(random.nextInt(4)).toArray(String[]::new);
      nodes.add(node("n" + i, random.nextInt(1, 9), gpus));
    }
    return nodes;
  }

  Topology topology() {
    List<List<String>> halves = List.of(List.of("n1", "n2", "n3"), List.of("n4", "n5", "n6"));
    return switch (random.nextInt(4)) {
      case 0 -> new Topology.Blocks(halves, List.of(3));
      case 1 ->
          new Topology.Grid(
              List.of(3, 2), true, halves.stream().flatMap(List::stream).toList(), true);
      case 2 ->
          new Topology.Tree(
              List.of(
                  new Topology.Switch("a", halves.get(0), List.of()),
                  new Topology.Switch("b", halves.get(1), List.of()),
                  new Topology.Switch("top", List.of(), List.of("a", "b"))));
      default -> Topology.FLAT;
    };
  }

  /** Asks for resources and time, and nothing that holds it back. The site has 3 of the licence. */
  Ask plainJob() {
    Ask ask =
        job()
            .nodes(random.nextInt(3))
            .tasks(random.nextInt(7))
            .cpus(random.nextInt(3))
            .seconds(random.nextInt(1, 2000));
    return switch (random.nextInt(8)) {
      case 0 -> ask.exclusive();
      case 1 -> ask.memory(Request.Memory.Per.CPU, random.nextInt(3000));
      case 2 -> ask.memory(Request.Memory.Per.NODE, random.nextInt(5000));
      case 3 ->
          ask.gpus(
              any(List.of(Request.Gpus.Scope.values())),
              random.nextInt(1, 4),
              random.nextBoolean() ? "" : any(GPU_TYPES));
      case 4 -> ask.licence("matlab", random.nextInt(1, 4));
      case 5 -> ask.on("n" + random.nextInt(1, 4));
      default -> ask.tasksPerNode(random.nextInt(4));
    };
  }

  /** Uses any feature, and can always run in the end. */
  Ask anyJob(Scenario cluster) {
    Ask ask =
        plainJob()
            .qos(
                any(
                    List.of(
                        "normal",
                        "normal",
                        "requeued",
                        "suspended",
                        "limited",
                        "named",
                        "naming")));
    long parent = 1L + random.nextInt(1 + cluster.jobs().size());
    if (random.nextInt(5) == 0) {
      ask.array(0, random.nextInt(4), random.nextInt(3));
    }
    return switch (random.nextInt(10)) {
      case 0, 1 -> ask.after(any(List.of(Dependencies.Kind.values())), parent).cancelledIfNever();
      case 2 -> ask.timing(cluster.now() + random.nextInt(500_000), 0, 0);
      case 3 -> ask.timing(0, cluster.now() + 3_000_000, random.nextInt(2));
      case 4 -> ask.upTo(random.nextInt(2, 5));
      case 5 -> ask.in("half", "batch");
      case 6 -> ask.with(spec -> spec.nice(10));
      default -> ask;
    };
  }

  void furnish(Site site, long nowMillis) {
    site.useDefaults();
    site.backfill = new Backfill(random.nextInt(4), true, 0.4, random.nextInt(1000), 5000, 0.01);

    site.licences = Resources.NONE.plus("matlab", 3);
    site.partitions.add(Partition.open("half", Set.of("n1", "n2"), false, Rank.PLAIN));
    site.qos.add(
        Qos.unlimited(
            "requeued", new Rank(0, -2, Rank.Preemption.REQUEUE, random.nextInt(2) * 30L)));
    site.qos.add(
        Qos.unlimited(
            "suspended", new Rank(0, -1, Rank.Preemption.SUSPEND, random.nextInt(2) * 20L)));
    site.qos.add(
        new Qos(
            "limited",
            Rank.PLAIN,
            AccessList.EVERYONE,
            0,
            Resources.NONE,
            Resources.of(6, 0),
            Resources.NONE,
            1));
    site.qos.add(
        Qos.unlimited(
            "named",
            new Rank(
                0,
                0,
                random.nextBoolean() ? Rank.Preemption.SUSPEND : Rank.Preemption.REQUEUE,
                random.nextInt(2) * 20L)));
    site.qos.add(Qos.unlimited("naming", Rank.PLAIN).withPreempts(Set.of("named")));
    site.reservations.add(
        new Reservation(
            "fix",
            Set.of("n1"),
            nowMillis + 900_000,
            600,
            Reservation.Repeat.DAILY,
            ZoneOffset.UTC,
            AccessList.EVERYONE,
            true));
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
