package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Requester;
import dev.allot.engine.explain.Budgets;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Holder;
import dev.allot.engine.model.accounts.Spending;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Budgets and the other limits on time, for accounts and QOS. */
class BudgetsTest {
  private static final long MINUTE = 60;
  private final Scenario cluster = Scenario.withNodes(4, 4);

  static IntStream seeds() {
    return IntStream.range(0, 30);
  }

  private static Limits cpuMinutes(Limits.Kind kind, long minutes) {
    return Limits.NONE.with(kind, Map.of(Resources.CPU, minutes * MINUTE));
  }

  private void giveCourse(Limits limits) {
    cluster.use(
        new Tree()
            .account(
                Account.under(
                    Account.ROOT, "course", new Terms(1, false, Set.of(), "", 0, limits, false)))
            .account(Account.under("course", "group", Terms.PLAIN), "ada", "bob"));
  }

  @Test
  void runningJobsKeepWhatTheyMayStillSpendAndGiveBackTheRest() {
    giveCourse(cpuMinutes(Limits.Kind.BUDGET, 100));
    long first = cluster.submit(job().cpus(2).seconds(40 * MINUTE));
    long second = cluster.submit(job().by("bob").seconds(30 * MINUTE));
    cluster.confirm(first);

    assertThat(cluster.reason(second).word()).isEqualTo("AssocGrpCPUMinutesLimit");
    assertThat(cluster.reason(second).message())
        .contains("Account course", "100 minutes of CPUs", "80 are kept");

    cluster.pass(10 * MINUTE * 1000);
    cluster.finish(first);

    assertThat(cluster.state(second)).isEqualTo(JobState.RUNNING);
    assertThat(Budgets.of(cluster.snapshot()))
        .extracting(Budgets.Standing::spent, Budgets.Standing::promised)
        .containsExactly(tuple(20 * MINUTE, 30 * MINUTE));
  }

  @Test
  void aSpentBudgetPromisesNoStartUntilItIsToppedUp() {
    giveCourse(cpuMinutes(Limits.Kind.BUDGET, 60));
    cluster.submit(job().seconds(50 * MINUTE));
    long waiting = cluster.submit(job().seconds(20 * MINUTE));
    cluster.runFor(120 * MINUTE);

    assertThat(cluster.reason(waiting).message()).contains("50 are spent");
    assertThat(cluster.snapshot().waits().plannedStart(cluster.job(waiting))).isEmpty();
    assertThat(cluster.state(cluster.submit(job().seconds(10 * MINUTE))))
        .isEqualTo(JobState.RUNNING);

    giveCourse(cpuMinutes(Limits.Kind.BUDGET, 200));
    assertThat(cluster.state(waiting)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aJobWithoutATimeLimitCannotBeUnderABudget() {
    giveCourse(cpuMinutes(Limits.Kind.BUDGET, 60));
    assertThat(cluster.refusal(job().seconds(JobSpec.DEFAULT_LIMIT)).message())
        .contains("account course", "no time limit");
  }

  @Test
  void aJobWithALeastTimeIsCutToWhatIsLeft() {
    giveCourse(cpuMinutes(Limits.Kind.BUDGET, 60));
    long id = cluster.submit(job().cpus(2).seconds(100 * MINUTE).timing(0, 0, 10 * MINUTE));
    assertThat(cluster.job(id).presentRun().limitSeconds()).isEqualTo(30 * MINUTE);
  }

  @Test
  void roomForRunningTimeComesBackAsJobsRun() {
    giveCourse(cpuMinutes(Limits.Kind.RUNNING_TIME, 100));
    long first = cluster.submit(job().seconds(80 * MINUTE));
    long second = cluster.submit(job().seconds(50 * MINUTE));
    assertThat(cluster.reason(second).word()).isEqualTo("AssocGrpCPURunMinutesLimit");

    cluster.runFor(45 * MINUTE);

    assertThat(List.of(first, second)).map(cluster::state).containsOnly(JobState.RUNNING);
  }

  @Test
  void aManagerCannotExtendARunPastItsBudget() {
    giveCourse(cpuMinutes(Limits.Kind.BUDGET, 60));
    long id = cluster.submit(job().seconds(30 * MINUTE));
    cluster.confirm(id);

    cluster.apply(new Event.Extend(id, 1, 50 * MINUTE));
    cluster.apply(new Event.Extend(id, 1, 70 * MINUTE));

    assertThat(cluster.job(id).presentRun().limitSeconds()).isEqualTo(50 * MINUTE);
  }

  @Test
  void aReportOfTheLedgerCountsAndADecayingBudgetGoesByWhatIsLeftOfIt() {
    Qos plain = Qos.unlimited("plain", Rank.PLAIN).withLimits(cpuMinutes(Limits.Kind.BUDGET, 100));
    cluster.set(
        site ->
            site.qos.addAll(
                List.of(
                    plain, plain.withName("fading").withFlags(Set.of(Qos.Flag.BUDGET_DECAYS)))));
    Spending.Spent spent =
        new Spending.Spent(Resources.of(90 * MINUTE, 0), Resources.of(30 * MINUTE, 0));
    cluster.apply(
        new Event.SetAccounts(
            Accounts.NONE,
            new Spending(
                Map.of(Holder.ofQos("plain"), spent, Holder.ofQos("fading"), spent), Map.of()),
            cluster.now()));

    assertThat(cluster.reason(cluster.submit(job().qos("plain"))).word())
        .isEqualTo("QOSGrpCPUMinutesLimit");
    assertThat(cluster.state(cluster.submit(job().qos("fading")))).isEqualTo(JobState.RUNNING);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noMixOfJobsAndWishesOverspends(int seed) {
    RandomWork work = new RandomWork(new Random(seed));
    long budget = work.random().nextInt(50, 600);
    cluster.set(site -> work.furnish(site, cluster.now()));
    giveCourse(cpuMinutes(Limits.Kind.BUDGET, budget));

    for (int step = 0; step < 150; step++) {
      Ask ask = work.anyJob(cluster).by(work.any(List.of("ada", "bob")));
      if (cluster.jobs().isEmpty() || work.random().nextBoolean()) {
        cluster.offer(ask);
      } else {
        Job job = work.any(cluster.jobs());
        cluster.control(
            job.id(),
            new Requester(job.spec().owner(), false),
            work.any(
                List.of(
                    ask.update(Event.Field.LIMIT),
                    ask.update(Event.Field.REQUEST),
                    Event.Verb.REQUEUE,
                    Event.Verb.CANCEL)));
      }
      cluster.runUntil(cluster.now() + work.random().nextInt(200_000));
    }
    cluster.runUntil(cluster.now() + 100_000_000);

    double minutes =
        cluster.history.stream()
            .flatMap(one -> one.charges().stream())
            .mapToDouble(
                charge ->
                    (charge.toMillis() - charge.fromMillis())
                        / 60_000.0
                        * charge.job().presentRun().held().get(Resources.CPU))
            .sum();
    assertThat(minutes).isPositive().isLessThan(budget + 0.5);
  }
}
