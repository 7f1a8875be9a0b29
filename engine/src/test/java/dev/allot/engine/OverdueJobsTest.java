package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bound on waiting, and what keeps it from undoing fair share. Every job runs to its limit. */
class OverdueJobsTest {
  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;

  private final Scenario cluster = Scenario.withNodes(8, 1);

  @BeforeEach
  void useDefaults() {
    cluster.set(Site::useDefaults);
    cluster.use(new Tree().account("a", "ada").account("b", "bob"));
  }

  @Test
  void aWideJobOfAnAccountFarOverItsTargetIsNotOvertakenForEver() {
    cluster.use(new Tree().account("a", "ada").account("b", "bob").used("a", "ada", 1e9, 0));
    cluster.submit(Ask.job().by("bob").seconds(HOUR));
    long wide = cluster.submit(Ask.job().nodes(8).seconds(DAY));
    cluster.submit(Ask.job().by("bob").seconds(1800).array(1, 5000, 0));

    cluster.runFor(Backfill.DEFAULT.minPatienceSeconds() + 1800);

    assertThat(cluster.state(wide)).isEqualTo(JobState.RUNNING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "b"})
  void aNewcomerDoesNotWaitBehindAFloodOfOverdueJobs(String newcomersAccount) {
    cluster.use(new Tree().account("a", "ada", "cy").account("b", "cy"));
    IntStream.range(0, 500).forEach(i -> cluster.submit(Ask.job().seconds(4 * HOUR + i)));
    cluster.runFor(2 * DAY);
    long arrival = cluster.now();

    long fresh = cluster.submit(Ask.job().by("cy").account(newcomersAccount).nodes(2).seconds(DAY));
    cluster.runFor(20 * DAY);

    assertThat(startOf(fresh) - arrival).isLessThan(5 * HOUR * 1000);
  }

  @Test
  void anAccountThatHasUsedUpItsAllowanceLosesTheGapsAndIsToldSo() {
    cluster.set(site -> site.backfill = site.backfill.withShareTolerance(0.002));
    // The three nodes that each of ada's jobs leaves are more than bob's share.
    cluster.use(new Tree().account("a", "ada").account("b", "bob").award("a", 7).award("b", 1));
    IntStream.range(0, 200).forEach(_ -> cluster.submit(Ask.job().nodes(5).seconds(6 * HOUR)));
    long last =
        IntStream.range(0, 700)
            .mapToLong(_ -> cluster.submit(Ask.job().by("bob").seconds(2 * HOUR)))
            .max()
            .orElseThrow();

    Set<String> reasons = new HashSet<>();
    for (int turn = 0; turn < 80; turn++) {
      cluster.runFor(6 * HOUR);
      String reason = cluster.reason(last).message();
      if (reason.contains("allowance")
          && reasons.stream().noneMatch(old -> old.contains("allowance"))) {
        assertThat(cluster.why(last).outlook().reason()).contains("has used up its allowance");
      }
      reasons.add(reason);
    }

    // Filling every gap would give bob three eighths.
    assertThat(nodeHours("bob") / (nodeHours("ada") + nodeHours("bob"))).isBetween(0.12, 0.22);
    assertThat(reasons).anyMatch(reason -> reason.contains("has used up its allowance"));
  }

  @Test
  void aJobThatWaitsForALicenceTakesNoGapsFromOthers() {
    cluster.set(
        site -> {
          site.backfill = site.backfill.withShareTolerance(0.001);
          site.licences = Resources.NONE.plus("matlab", 1);
        });
    IntStream.range(0, 2)
        .forEach(_ -> cluster.submit(Ask.job().licence("matlab", 1).seconds(30 * DAY)));
    IntStream.range(0, 500).forEach(_ -> cluster.submit(Ask.job().by("bob").seconds(4 * HOUR)));

    cluster.runFor(10 * DAY);

    assertThat(cluster.snapshot().jobsOnNodes()).isEqualTo(8);
    assertThat(nodeHours("bob")).isEqualTo(7 * 24 * 10.0);
  }

  @Test
  void workThatIsNotChargedNeverGoesFirstForHavingWaited() {
    cluster.set(site -> site.qos.add(Qos.unlimited("free", Rank.PLAIN).withUsageFactor(0)));
    IntStream.range(0, 50)
        .forEach(
            _ ->
                cluster.submit(
                    Ask.job().qos("free").nodes(8).seconds(DAY).with(spec -> spec.nice(10_000))));
    cluster.runFor(10 * DAY + 60);

    long paid = cluster.submit(Ask.job().by("bob").nodes(8).seconds(HOUR));
    cluster.runFor(DAY);

    assertThat(cluster.state(paid)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aLongRunCountsWhileItRuns() {
    cluster.submit(Ask.job().nodes(5).seconds(28 * DAY));
    cluster.submit(Ask.job().nodes(5).seconds(DAY));
    IntStream.range(0, 400).forEach(_ -> cluster.submit(Ask.job().by("bob").seconds(6 * HOUR)));

    cluster.runFor(27 * DAY);

    assertThat(nodeHours("bob")).isEqualTo(3 * 24 * 27.0);
  }

  @Test
  void noNodesAreKeptForAnOverdueJobThatCannotUseThem() {
    IntStream.range(0, 100)
        .forEach(_ -> cluster.submit(Ask.job().nodes(2).on("n1", "n2").seconds(DAY)));
    IntStream.range(0, 600).forEach(_ -> cluster.submit(Ask.job().by("bob").seconds(12 * HOUR)));

    cluster.runFor(40 * DAY);

    assertThat(nodeHours("bob")).isGreaterThanOrEqualTo(6 * 24 * 39.5);
  }

  @Test
  void aFloodThatIsHeldByALimitUndoesNoPlannedStart() {
    cluster.set(
        site ->
            site.qos.add(
                Qos.unlimited("two", Rank.PLAIN)
                    .withLimits(
                        Limits.NONE.with(Limits.Kind.PER_USER, Map.of(Limits.RUNNING, 2L)))));
    IntStream.range(0, 300)
        .forEach(i -> cluster.submit(Ask.job().qos("two").nodes(2).seconds(HOUR + 420L * (i % 7))));
    cluster.runFor(2 * DAY);
    long arrival = cluster.now();

    long wide = cluster.submit(Ask.job().by("bob").nodes(8).seconds(HOUR));
    cluster.runFor(20 * DAY);

    assertThat(startOf(wide) - arrival).isLessThan(4 * HOUR * 1000);
  }

  private long startOf(long id) {
    return cluster.job(id).presentRun().startMillis();
  }

  private double nodeHours(String owner) {
    return cluster.jobs().stream()
        .filter(
            job ->
                job.spec().owner().equals(owner)
                    && job.state() == JobState.COMPLETED
                    && job.run() != null)
        .mapToDouble(job -> job.run().parts().size() * job.run().limitSeconds() / 3600.0)
        .sum();
  }
}
