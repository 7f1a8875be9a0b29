package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.priority.fairshare.FairShareRankings;
import dev.allot.engine.priority.fairshare.Price;
import dev.allot.engine.priority.fairshare.ShareRow;
import dev.allot.engine.priority.fairshare.ShareSource;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FairShareTest {
  private static final long DAY = 86_400;

  private final Scenario cluster =
      new Scenario(List.of(Scenario.node("n1", 100), Scenario.node("g1", 8, "a100", "a100")));

  @BeforeEach
  void useDefaults() {
    cluster.set(Site::useDefaults);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void equalRivalsSplitAnIdleCluster(boolean oneAccount) {
    cluster.use(
        oneAccount
            ? new Tree().account("a", "ada", "bob")
            : new Tree().account("a", "ada").account("b", "bob"));

    cluster.offer(
        Ask.job().tasks(9).seconds(7 * DAY).array(1, 20, 0),
        Ask.job().by("bob").tasks(9).seconds(7 * DAY).array(1, 20, 0));

    assertThat(cluster.jobs())
        .filteredOn(job -> job.state() == JobState.RUNNING && job.spec().owner().equals("bob"))
        .hasSize(6);
  }

  @Test
  void longJobsCountWhileTheyRunAndTheSiteIsWarnedOfThem() {
    cluster.use(new Tree().account("a", "ada").account("b", "bob"));
    long first = cluster.submit(Ask.job().tasks(108).seconds(7 * DAY));
    cluster.submit(Ask.job().tasks(108).seconds(7 * DAY));
    cluster.pass(1_800_000);
    long rival = cluster.submit(Ask.job().by("bob").tasks(108).seconds(7 * DAY));

    assertThat(row("a", "ada").rawUsage()).isCloseTo(108 * 1800, within(2000.0));
    cluster.finish(first);
    assertThat(cluster.state(rival)).isEqualTo(JobState.RUNNING);

    assertThat(cluster.snapshot().shareWarnings(cluster.now())).isEmpty();
    cluster.set(
        site ->
            site.partitions.add(
                new Partition(
                    "month",
                    null,
                    false,
                    0,
                    30 * DAY,
                    0,
                    0,
                    AccessList.EVERYONE,
                    Set.of(),
                    Rank.PLAIN,
                    false,
                    null,
                    null,
                    Sharing.DEFAULT,
                    "",
                    Sizing.NONE,
                    "",
                    Set.of(),
                    false,
                    false)));
    assertThat(cluster.snapshot().shareWarnings(cluster.now()))
        .singleElement()
        .asString()
        .contains("longer than the half-life");
  }

  @Test
  void scavengedWorkIsChargedAtItsFactorOfZero() {
    cluster.set(
        site ->
            site.qos.add(
                new Qos(
                    "scavenger",
                    Rank.PLAIN,
                    AccessList.EVERYONE,
                    0,
                    Resources.NONE,
                    Resources.NONE,
                    Resources.NONE,
                    0)));
    cluster.use(new Tree().account("a", "ada"));
    cluster.submit(Ask.job().tasks(50).qos("scavenger"));

    cluster.runFor(4000);

    assertThat(row("a", "ada").rawUsage()).isZero();
    assertThat(cluster.history)
        .flatMap(Decisions::charges)
        .isNotEmpty()
        .allMatch(charge -> charge.price().equals(new Price(Ranking.CPU, 50, 50, false, 0)));
  }

  @Test
  void cpuAndGpuUseAreRankedApart() {
    cluster.use(
        new Tree()
            .account("a", "ada")
            .account("b", "bob")
            .used("a", "ada", 1e6, 0)
            .used("b", "bob", 0, 1e6));
    FairShareRankings shares = cluster.snapshot().shares();
    Ask gpu = Ask.job().account("a").gpus(Request.Gpus.Scope.NODE, 1, "");

    assertThat(shares.factor(Ask.job().account("a").submission().spec())).isEqualTo(0.5);
    assertThat(shares.factor(gpu.submission().spec())).isEqualTo(1);
    cluster.submit(gpu);
    assertThat(cluster.snapshot().shares().rows(Ranking.GPU).getFirst().running())
        .isCloseTo(4, within(1e-9));
    assertThat(row("root", "").running()).isZero();
  }

  @Test
  void rapidAccessDividesWhatIsLeftAmongThoseWithWork() {
    cluster.use(
        new Tree()
            .account("rac")
            .account(Account.under("rac", "big", Terms.PLAIN), "ada")
            .account(Account.under("rac", "small", Terms.PLAIN), "ada")
            .account("ras")
            .account(Account.under("ras", "x", Terms.PLAIN), "bob")
            .account(Account.under("ras", "y", Terms.PLAIN), "cy")
            .award("big", 60)
            .award("small", 20));
    cluster.submit(Ask.job().by("bob"));

    assertThat(Stream.of("rac", "big", "ras", "x", "y").map(name -> row(name, "").shares()))
        .containsExactly(80.0, 60.0, 20.0, 20.0, 10.0);
    assertThat(row("x", "").target()).isCloseTo(0.2, within(1e-9));
    cluster.submit(Ask.job().by("cy"));
    assertThat(Stream.of("ras", "x", "y").map(name -> row(name, "").shares()))
        .containsExactly(20.0, 10.0, 10.0);
  }

  @Test
  void aProjectGainsNoRapidAccessBySubAccounts() {
    cluster.use(
        new Tree()
            .account("big", "ada")
            .award("big", 80)
            .account("x", "bob")
            .account("y", "cy")
            .account(Account.under("y", "y1", Terms.ofShares(1000)), "di"));
    cluster.offer(Ask.job().by("bob"), Ask.job().by("cy"), Ask.job().by("di"));

    assertThat(Stream.of("x", "y").map(name -> row(name, "").shares())).containsExactly(10.0, 10.0);
  }

  @Test
  void awardingTooMuchIsReportedAndLeavesRapidAccessALittle() {
    cluster.use(new Tree().account("big", "ada").account("x", "bob").award("big", 200));
    cluster.submit(Ask.job().by("bob"));

    assertThat(row("x", "").shares()).isEqualTo(2);
    assertThat(cluster.snapshot().shareWarnings(cluster.now()))
        .singleElement()
        .asString()
        .contains("200.0 cores, and the cluster has 100.0");
  }

  @Test
  void whenAnAwardEndsJobsGoOnAndNewOnesGoElsewhere() {
    long end = cluster.now() + 600_000;
    cluster.use(
        new Tree()
            .account(new Account("rrg", "root", Terms.PLAIN, true, Set.of()), "ada")
            .account("def", "ada")
            .account("renewed", "bob")
            .award(new Target("rrg", 0, end, new RankingAmounts(50, 0)))
            .award(new Target("renewed", 0, end, new RankingAmounts(10, 0)))
            .award(new Target("renewed", end, 2 * end, new RankingAmounts(30, 0)))
            .used("renewed", "bob", 1000, 0));
    long running = cluster.submit(Ask.job().tasks(108));
    long pending = cluster.submit(Ask.job().tasks(108));
    assertThat(cluster.job(pending).spec().account()).isEqualTo("rrg");

    cluster.pass(600_000);

    assertThat(cluster.state(running)).isEqualTo(JobState.RUNNING);
    assertThat(row("rrg", "").source()).isEqualTo(ShareSource.LAPSED);
    assertThat(row("renewed", "").shares()).isEqualTo(30);
    assertThat(row("renewed", "").rawUsage()).isCloseTo(999.3, within(0.1));
    assertThat(cluster.why(pending).shares().summary())
        .contains("account rrg has no award in force");
    assertThat(cluster.refusal(Ask.job().account("rrg")).message())
        .contains("no award now or to come", "Name one of: def.");
    assertThat(cluster.job(cluster.submit(Ask.job())).spec().account()).isEqualTo("def");
    cluster.runFor(3 * 3600);
    assertThat(cluster.state(pending)).isEqualTo(JobState.COMPLETED);
  }

  @Test
  void accountsAreEnforcedOnceThereAreAnyAndStrandNoEarlierJob() {
    long running = cluster.submit(Ask.job().tasks(108));
    long earlier = cluster.submit(Ask.job().by("cy"));
    cluster.use(new Tree().account("a", "ada").account("b", "bob"));
    long left = cluster.submit(Ask.job().account("A"));

    assertThat(cluster.refusal(Ask.job().account("b")).message())
        .isEqualTo("user ada is not in account b. Name one of: a.");
    assertThat(cluster.refusal(Ask.job().by("cy")).message())
        .startsWith("user cy is not in any account");
    cluster.use(new Tree().account("a").account("b", "bob"));
    cluster.finish(running);
    assertThat(cluster.state(earlier)).isEqualTo(JobState.RUNNING);
    assertThat(cluster.reason(left).word()).isEqualTo("InvalidAccount");
  }

  @Test
  void termsAreInheritedAndATotalHoldsForAllBelow() {
    cluster.set(site -> site.qos.add(Qos.unlimited("low", Rank.PLAIN)));
    Terms terms =
        new Terms(
            1,
            false,
            Set.of("low"),
            "",
            7200,
            Resources.of(8, 0),
            Resources.NONE.plus(Limits.SUBMITTED, 2),
            Resources.of(10, 0));
    cluster.use(
        new Tree()
            .account(Account.under("root", "dept", terms))
            .account(Account.under("dept", "a", Terms.PLAIN), "ada")
            .account(Account.under("dept", "b", Terms.PLAIN), "bob"));

    long first = cluster.submit(Ask.job().tasks(6).seconds(JobSpec.DEFAULT_LIMIT));
    long second = cluster.submit(Ask.job().by("bob").tasks(6));

    assertThat(cluster.job(first).spec())
        .extracting(JobSpec::qos, JobSpec::limitSeconds)
        .containsExactly("low", 7200L);
    assertThat(cluster.reason(second))
        .isEqualTo(
            new Reason(
                "AssocGrpCpuLimit",
                "Account dept is limited to 10 CPUs, and this job would make that 12."));
    assertThat(cluster.why(second).blockers().getFirst().jobIds()).containsExactly(first);
    assertThat(cluster.refusal(Ask.job().qos("normal")).message())
        .contains("may not use QOS normal");
    assertThat(cluster.refusal(Ask.job().seconds(7201)).message()).contains("at most 2:00:00");
    assertThat(cluster.refusal(Ask.job().tasks(9)).message()).contains("8 CPUs in a job");
    assertThat(cluster.refusal(Ask.job().array(1, 2, 0)).message())
        .contains("AssocMaxSubmitJobLimit");
    cluster.restart();
    assertThat(cluster.state(second)).isEqualTo(JobState.PENDING);
    cluster.finish(first);
    assertThat(cluster.state(second)).isEqualTo(JobState.RUNNING);
  }

  private ShareRow row(String account, String user) {
    return cluster.snapshot().shares().rows(Ranking.CPU).stream()
        .filter(
            row ->
                row.association().account().name().equals(account)
                    && row.association().user().equals(user))
        .findFirst()
        .orElseThrow();
  }
}
