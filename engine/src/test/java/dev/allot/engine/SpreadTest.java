package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Profile;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpreadTest {
  private static final Profile HEAVY =
      new Profile(
          16, 1, List.of(scale(1, 100, 110_000), scale(2, 70, 80_000), scale(4, 69, 45_000)));
  private static final Profile LIGHT =
      new Profile(16, 1, List.of(scale(1, 100, 2000), scale(2, 102, 1000), scale(4, 150, 500)));
  private final Scenario cluster = cluster(2, Sharing.Mode.SPREAD_N_SHARE);

  private static Profile.Scale scale(int scale, double seconds, long bandwidthMb) {
    return new Profile.Scale(
        scale,
        scale,
        seconds,
        List.of(
            new Profile.Point(2, 0.8, bandwidthMb),
            new Profile.Point(4, 1, bandwidthMb),
            new Profile.Point(20, 1, bandwidthMb)));
  }

  private static Scenario cluster(int nodes, Sharing.Mode mode) {
    Resources capacity =
        Resources.of(28, 112_000).plus(Resources.BANDWIDTH, 120_000).plus(Resources.WAYS, 20);
    Scenario cluster =
        new Scenario(
            IntStream.rangeClosed(1, nodes)
                .mapToObj(i -> new Node("n" + i, capacity, List.of(), Set.of(), 0, true))
                .toList());
    cluster.set(site -> site.partitions.replaceAll(one -> one.withSharing(new Sharing(mode, 0.9))));
    return cluster;
  }

  private static Ask running(Profile profile) {
    return Ask.job().tasks(16).with(spec -> spec.profile(profile));
  }

  private Resources firstShare(long id) {
    return cluster.job(id).presentRun().parts().getFirst().held();
  }

  @Test
  void aMemoryBoundJobIsSpreadAndALightOneFillsItsNodes() {
    long heavy = cluster.submit(running(HEAVY));
    long light = cluster.submit(running(LIGHT));
    assertThat(cluster.job(heavy).presentRun().parts())
        .extracting(NodeAllocation::tasks)
        .containsExactly(8, 8);
    assertThat(firstShare(heavy).get(Resources.BANDWIDTH)).isEqualTo(80_000);
    assertThat(firstShare(heavy).get(Resources.WAYS)).isEqualTo(3);
    assertThat(cluster.nodesOf(light)).hasSize(1);
  }

  @Test
  void aJobWaitsForBandwidthIsToldSoAndIsNotDelayedByBackfill() {
    long first = cluster.submit(running(HEAVY));
    long second = cluster.submit(running(HEAVY));
    long planned = cluster.plannedStart(second);
    long filler = cluster.submit(running(LIGHT).seconds(7200));
    assertThat(cluster.state(second)).isEqualTo(JobState.PENDING);
    assertThat(cluster.why(second).toString()).contains("memory bandwidth");
    assertThat(cluster.state(filler)).isEqualTo(JobState.RUNNING);
    assertThat(cluster.plannedStart(second)).isEqualTo(planned);
    cluster.restart();
    assertThat(cluster.state(second)).isEqualTo(JobState.PENDING);
    cluster.finish(first);
    assertThat(cluster.state(second)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aScaleBeyondTheToleranceIsNeverTaken() {
    Scenario four = cluster(4, Sharing.Mode.SPREAD_N_SHARE);
    four.submit(Ask.job().nodes(4).tasksPerNode(24));
    assertThat(four.state(four.submit(running(LIGHT)))).isEqualTo(JobState.PENDING);
    assertThat(four.state(four.submit(Ask.job().tasks(16).seconds(60))))
        .isEqualTo(JobState.RUNNING);
  }

  @Test
  void aJobThatFixedItsNodesOrHasNoProfileGetsWhatItAsked() {
    for (Ask ask :
        List.of(
            running(HEAVY).nodes(1),
            running(HEAVY).exclusive(),
            running(HEAVY).tasks(14),
            Ask.job().tasks(16))) {
      long id = cluster.submit(ask);
      assertThat(cluster.nodesOf(id)).hasSize(1);
      cluster.finish(id);
    }
  }

  @Test
  void aJobWithoutAProfileBooksThePartThatItHasOfTheCpus() {
    Resources held = firstShare(cluster.submit(Ask.job().tasks(14)));
    assertThat(List.of(held.get(Resources.BANDWIDTH), held.get(Resources.WAYS)))
        .containsExactly(60_000L, 10L);
  }

  @Test
  void theCompactPoliciesIgnoreProfiles() {
    Scenario shared = cluster(1, Sharing.Mode.COMPACT_SHARE);
    Scenario exclusive = cluster(1, Sharing.Mode.COMPACT_EXCLUSIVE);
    for (Scenario one : List.of(shared, exclusive)) {
      one.offer(running(HEAVY), Ask.job().tasks(12));
    }
    assertThat(shared.state(2)).isEqualTo(JobState.RUNNING);
    assertThat(exclusive.state(2)).isEqualTo(JobState.PENDING);
  }

  @Test
  void aSpreadJobPaysNoMoreThanACompactOne() {
    List<Double> rates =
        Stream.of(cluster, cluster(2, Sharing.Mode.COMPACT_SHARE))
            .map(one -> rate(one, running(HEAVY).memory(Request.Memory.Per.NODE, 100_000)))
            .toList();
    assertThat(cluster.nodesOf(1)).hasSize(2);
    assertThat(rates.getFirst()).isEqualTo(rates.getLast()).isGreaterThan(16);
  }

  @Test
  void nothingIsEverBookedTwiceAndEveryJobRuns() {
    Random random = new Random(1);
    Scenario busy = cluster(5, Sharing.Mode.SPREAD_N_SHARE);
    busy.set(Site::useDefaults);
    for (int step = 0; step < 300; step++) {
      Ask ask =
          switch (random.nextInt(5)) {
            case 0, 1 -> running(HEAVY);
            case 2 -> running(LIGHT);
            case 3 -> Ask.job().tasks(1 + random.nextInt(60));
            default -> Ask.job().nodes(1).exclusive();
          };
      busy.submit(ask.seconds(60L + random.nextInt(600)));
      busy.runFor(random.nextInt(200));
      Map<String, Resources> held = new HashMap<>();
      busy.jobs().stream()
          .filter(job -> job.state().holdsNodes())
          .flatMap(job -> job.presentRun().parts().stream())
          .forEach(part -> held.merge(part.node(), part.held(), Resources::plus));
      assertThat(held.values())
          .allMatch(
              one ->
                  one.get(Resources.CPU) <= 28
                      && one.get(Resources.WAYS) <= 20
                      && one.get(Resources.BANDWIDTH) <= 120_000);
    }
    busy.runFor(1_000_000);
    assertThat(busy.jobs()).allMatch(job -> job.state() == JobState.COMPLETED);
  }

  @Test
  void aJobThatALimitKeepsCompactStillBooksWhatItsProfileSays() {
    Scenario four = cluster(4, Sharing.Mode.SPREAD_N_SHARE);
    limit(four, Resources.NONE, Resources.NONE.plus(Limits.NODES, 2));
    four.submit(Ask.job().exclusive().qos("q"));

    List<NodeAllocation> parts =
        four.job(four.submit(running(HEAVY).qos("q"))).presentRun().parts();

    assertThat(parts).map(part -> part.held().get(Resources.BANDWIDTH)).containsExactly(110_000L);
  }

  @Test
  void aJobThatMayNeverBeSpreadPreemptsForItsCompactShape() {
    limit(cluster, Resources.NONE.plus(Limits.NODES, 1), Resources.NONE);
    cluster.set(
        site -> site.qos.add(Qos.unlimited("low", new Rank(0, -1, Rank.Preemption.SUSPEND, 0))));
    long victim =
        cluster.submit(Ask.job().tasks(56).qos("low").memory(Request.Memory.Per.CPU, 100));
    cluster.confirm(victim);

    long id = cluster.submit(running(HEAVY).qos("q").memory(Request.Memory.Per.CPU, 100));

    assertThat(cluster.state(victim)).isEqualTo(JobState.SUSPENDED);
    assertThat(cluster.nodesOf(id)).hasSize(1);
  }

  @Test
  void aProfileOfSmallerNodesDoesNotHoldAJobBeyondItsLimit() {
    limit(cluster, Resources.NONE.plus(Limits.NODES, 1), Resources.NONE);
    Profile wide = new Profile(16, 1, List.of(new Profile.Scale(1, 2, 100, List.of())));

    assertThat(cluster.state(cluster.submit(running(wide).qos("q")))).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aJobWhoseWholeNodeIsBeyondItsLimitIsRefusedAndDoesNotWaitForEver() {
    Scenario exclusive = cluster(1, Sharing.Mode.COMPACT_EXCLUSIVE);
    limit(exclusive, Resources.of(8, 0), Resources.NONE);

    assertThat(exclusive.refusal(Ask.job().qos("q")).message()).contains("CPUs to 8");
  }

  @Test
  void aJobDoesNotWaitForFewSwitchesForHavingBeenSpread() {
    cluster.connect(
        new Topology.Tree(
            List.of(
                new Topology.Switch("s1", List.of("n1"), List.of()),
                new Topology.Switch("s2", List.of("n2"), List.of()),
                new Topology.Switch("top", List.of(), List.of("s1", "s2")))));
    Constraints oneSwitch =
        new Constraints(Constraints.Features.ANY, Set.of(), Set.of(), 1, 300, 0);

    assertThat(cluster.nodesOf(cluster.submit(running(HEAVY).constrained(oneSwitch)))).hasSize(1);
  }

  @Test
  void aJobIsToldWhenTheOnlyNodeThatSuitsItsProfileIsReserved() {
    Scenario mixed =
        new Scenario(
            List.of(Scenario.node("big", 16), Scenario.node("n1", 10), Scenario.node("n2", 6)));
    mixed.set(
        site -> {
          site.partitions.replaceAll(
              one -> one.withSharing(new Sharing(Sharing.Mode.SPREAD_N_SHARE, 0.9)));
          site.reservations.add(
              new Reservation(
                  "fix",
                  Set.of("big"),
                  mixed.now(),
                  86_400,
                  Reservation.Repeat.NEVER,
                  ZoneOffset.UTC,
                  AccessList.EVERYONE,
                  true));
        });

    assertThat(mixed.reason(mixed.submit(running(HEAVY))).message()).contains("reserved (fix)");
  }

  @Test
  void aJobThatNeedsItsNodesAnywayGetsNoDiscountFromItsProfile() {
    for (double seconds : List.of(104.0, 1e6)) {
      Profile tooTight = new Profile(40, 1, List.of(scale(1, 100, 0), scale(2, seconds, 0)));

      assertThat(rate(cluster(2, Sharing.Mode.SPREAD_N_SHARE), running(tooTight).tasks(40)))
          .isEqualTo(40);
    }
  }

  @Test
  void noProfileEarnsMoreDiscountThanTheTolerance() {
    List<Profile.Point> beyondTheCache =
        List.of(new Profile.Point(20, 0.001, 0), new Profile.Point(64, 1, 0));
    Profile steep =
        new Profile(16, 1, List.of(scale(1, 100, 0), new Profile.Scale(2, 2, 50, beyondTheCache)));

    assertThat(rate(cluster, running(steep))).isBetween(16 * 0.9, 15.0);
  }

  private static void limit(Scenario cluster, Resources perJob, Resources perUser) {
    cluster.set(
        site ->
            site.qos.add(
                new Qos(
                    "q", Rank.PLAIN, AccessList.EVERYONE, 0, perJob, perUser, Resources.NONE, 1)));
  }

  /** Runs the first job of a cluster. */
  private static double rate(Scenario cluster, Ask ask) {
    long id = cluster.submit(ask);
    cluster.confirm(id);
    cluster.pass(1000);
    cluster.finish(id);
    return cluster.history.stream()
        .flatMap(decisions -> decisions.charges().stream())
        .findFirst()
        .orElseThrow()
        .price()
        .rate();
  }
}
