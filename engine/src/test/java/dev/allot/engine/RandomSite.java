package dev.allot.engine;

import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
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
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A random site with a queue: overlapping partitions with tiers, jobs that name several, typed
 * GPUs, nested limits, reservations and licences. The same seed gives the same site.
 */
final class RandomSite {
  private static final List<String> USERS = List.of("ada", "bob", "cy");
  private static final List<String> PARTITIONS = List.of("batch", "left", "right");

  final Scenario cluster;
  private final RandomWork work;
  private final Random random;

  RandomSite(int seed) {
    random = new Random(seed * 7919L);
    work = new RandomWork(random);
    List<Node> nodes = new ArrayList<>();
    for (int i = 1; i <= 5; i++) {
      String[] gpus = new String[random.nextInt(3)];
      Arrays.fill(gpus, work.any(List.of("a100", "v100")));
      nodes.add(Scenario.node("n" + i, work.any(List.of(4, 4, 8)), gpus));
    }
    cluster = new Scenario(nodes);
    cluster.set(this::furnish);
    if (seed % 4 > 0) {
      cluster.use(accounts(name -> true));
    }
    for (int step = random.nextInt(6, 30); step > 0; step--) {
      cluster.offer(job());
      cluster.runUntil(cluster.now() + random.nextInt(20_000));
    }
  }

  List<Job> pending() {
    return cluster.jobs().stream().filter(job -> job.state() == JobState.PENDING).toList();
  }

  Ask job() {
    List<String> partitions = new ArrayList<>(PARTITIONS);
    Collections.shuffle(partitions, random);
    int nice = work.any(List.of(0, 0, 0, 5000));
    Ask ask =
        work.plainJob()
            .by(work.any(USERS))
            .in(partitions.subList(0, work.any(List.of(1, 1, 2, 3))).toArray(String[]::new))
            .qos(work.any(List.of("normal", "normal", "gold", "limited")))
            .with(spec -> spec.nice(nice));
    return switch (random.nextInt(8)) {
      case 0 -> ask.array(0, random.nextInt(1, 4), random.nextInt(3));
      case 1 -> ask.gpus(Request.Gpus.Scope.NODE, 1, work.any(List.of("", "a100")));
      default -> ask;
    };
  }

  /** Lifts the limits of the accounts and the QOS whose names are chosen. */
  void lift(Predicate<String> chosen) {
    if (cluster.snapshot().accounts().areEnforced()) {
      cluster.use(accounts(chosen.negate()));
    }
    cluster.set(
        site ->
            site.qos.replaceAll(
                qos -> chosen.test(qos.name()) ? Qos.unlimited(qos.name(), qos.rank()) : qos));
  }

  private static Tree accounts(Predicate<String> limited) {
    Function<String, Terms> terms =
        name -> {
          Resources total =
              name.equals("dept")
                  ? Resources.of(14, 0).plus(Resources.gpu("a100"), 2)
                  : Resources.of(9, 0);
          return limited.test(name)
              ? new Terms(1, false, Set.of(), "", 0, Resources.NONE, Resources.NONE, total)
              : Terms.PLAIN;
        };
    return new Tree()
        .account(Account.under(Account.ROOT, "dept", terms.apply("dept")))
        .account(Account.under("dept", "lab", terms.apply("lab")), "ada")
        .account(Account.under("dept", "shop", Terms.PLAIN), "bob")
        .account("other", "cy")
        .used("lab", "ada", 50_000, 0);
  }

  private void furnish(Site site) {
    site.useDefaults();
    // In half of the sites, jobs are overdue after a minute.
    long patience = work.any(List.of(60L, 3600L));
    site.backfill = new Backfill(random.nextInt(1, 4), true, 0.5, patience, patience, 0.01);
    site.licences = Resources.NONE.plus("matlab", 3);
    site.partitions.add(Partition.open("left", Set.of("n1", "n2", "n3"), false, rank()));
    site.partitions.add(Partition.open("right", Set.of("n3", "n4", "n5"), false, rank()));
    site.qos.add(Qos.unlimited("gold", rank()));
    site.qos.add(
        new Qos(
            "limited",
            Rank.PLAIN,
            AccessList.EVERYONE,
            0,
            Resources.NONE,
            Resources.of(8, 0),
            Resources.NONE.plus(Resources.gpu("v100"), 1),
            1));
    for (int i = random.nextInt(4); i > 0; i--) {
      int first = random.nextInt(1, 6);
      site.reservations.add(
          new Reservation(
              "event" + i,
              IntStream.rangeClosed(first, random.nextInt(first, 7))
                  .mapToObj(node -> "n" + node)
                  .collect(Collectors.toSet()),
              cluster.now() + random.nextInt(2_500_000),
              random.nextInt(100, 2000),
              Reservation.Repeat.NEVER,
              ZoneOffset.UTC,
              AccessList.EVERYONE,
              random.nextBoolean()));
    }
  }

  private Rank rank() {
    return new Rank(random.nextInt(2), random.nextInt(3) / 2, Rank.Preemption.OFF, 0);
  }
}
