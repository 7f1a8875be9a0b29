package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.engine.events.Event;
import dev.allot.engine.explain.Blocker;
import dev.allot.engine.explain.Explainer;
import dev.allot.engine.explain.Explanation;
import dev.allot.engine.explain.Outlook;
import dev.allot.engine.explain.Suggestion;
import dev.allot.engine.explain.Trial;
import dev.allot.engine.explain.estimates.ModelTrainer;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.queue.StartDelays;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExplainTest {
  private static final long HOUR = 3600;

  private final Scenario cluster = Scenario.withNodes(2, 16);

  @BeforeEach
  void useDefaults() {
    cluster.set(Site::useDefaults);
  }

  @Test
  void aFullClusterADrainedNodeAndMaintenanceAreThreeAnswers() {
    long running = cluster.submit(Ask.job().by("bob").tasks(32));
    long id = cluster.submit(Ask.job().tasks(32).seconds(3 * HOUR));
    Explanation full = cluster.why(id);
    cluster.apply(new Event.NodeChanged(Scenario.drained(Scenario.node("n2", 16))));
    Explanation drained = cluster.why(id);
    cluster.apply(new Event.NodeChanged(Scenario.node("n2", 16)));
    cluster.set(
        site ->
            site.reservations.add(
                new Reservation(
                    "fix",
                    null,
                    cluster.now() + 2 * HOUR * 1000,
                    HOUR,
                    Reservation.Repeat.NEVER,
                    ZoneOffset.UTC,
                    AccessList.EVERYONE,
                    true)));
    cluster.finish(running);
    Explanation maintenance = cluster.why(id);

    assertThat(
            Stream.of(full, drained, maintenance)
                .map(one -> one.blockers().getFirst().kind() + " " + one.outlook().kind()))
        .containsExactly("ROOM EXPECTED", "OUTAGE UNEXPECTED", "RESERVATION EXPECTED");
    assertThat(List.of(full, drained, maintenance))
        .allMatch(one -> one.outlook().reason().contains("Waiting will help"));
    assertThat(full.blockers().getFirst().holders())
        .containsExactly(new Blocker.Holder("default", "bob", 1, 32));
    assertThat(drained.summary()).contains("n2");
    assertThat(maintenance.planned().millis()).isEqualTo(cluster.now() + 3 * HOUR * 1000);
    assertThat(maintenance.likely().earlyMillis()).isEqualTo(maintenance.planned().millis());
    assertThat(maintenance.suggestions())
        .map(Suggestion::message)
        .containsExactly("With --time 1:50:00 it starts now.");
  }

  @Test
  void aJobThatWantsWholeNodesLacksNodes() {
    cluster.submit(Ask.job().nodes(2));

    assertThat(cluster.why(cluster.submit(Ask.job().nodes(2).exclusive())).summary())
        .contains("needs 2 suitable nodes, and the most available is 0");
  }

  @Test
  void everySlipOfAPlannedStartIsKeptWithItsCause() {
    cluster.set(
        site -> site.qos.add(Qos.unlimited("gold", new Rank(10, 0, Rank.Preemption.OFF, 0))));
    cluster.submit(Ask.job().tasks(32).seconds(600));
    long id = cluster.submit(Ask.job().tasks(32));
    long first = cluster.why(id).planned().millis();

    long better = cluster.submit(Ask.job().tasks(32).seconds(900).qos("gold"));
    assertThat(cluster.why(id).planned().millis()).isEqualTo(first + 900_000);
    cluster.runFor(700);

    assertThat(cluster.why(id).slips())
        .map(StartDelays.Slip::toMillis)
        .containsExactly(0L, first + 900_000);
    assertThat(cluster.why(id).slips().getFirst().cause())
        .isEqualTo("Job " + better + " now comes before it.");
  }

  @Test
  void everyJobHasAnEstimateAndNoneIsInThePast() {
    long overdue = cluster.submit(Ask.job().tasks(32).seconds(60));
    long head = cluster.submit(Ask.job().tasks(32).seconds(900));
    long released =
        cluster.submit(
            Ask.job().tasks(32).seconds(120).after(Dependencies.Kind.AFTER_ANY, overdue));
    cluster.pass(300_000);

    assertThat(cluster.why(released).planned().millis()).isEqualTo(cluster.now() + 1);
    assertThat(cluster.why(head).planned().millis()).isEqualTo(cluster.now() + 120_000);
    assertThat(cluster.why(head).likely().earlyMillis()).isGreaterThanOrEqualTo(cluster.now());
  }

  @Test
  void theLikelyStartFollowsHowLongSuchJobsReallyRan() {
    long running = cluster.submit(Ask.job().by("bob").tasks(32).seconds(10 * HOUR));
    long id = cluster.submit(Ask.job());
    ModelTrainer trainer = new ModelTrainer();
    IntStream.range(0, 5).forEach(_ -> trainer.noteRun(cluster.job(running).spec(), 600_000));

    Explanation why =
        cluster.explainer(trainer, _ -> true).explain(cluster.snapshot(), cluster.job(id));

    assertThat(why.planned().millis() - cluster.now()).isEqualTo(10 * HOUR * 1000);
    assertThat(why.likely().millis() - cluster.now()).isEqualTo(600_000);
    assertThat(why.likely().lateMillis() - cluster.now()).isBetween(600_001L, HOUR * 1000);
  }

  @Test
  void oneShortRunDoesNotMakeAStartLikelyBehindAJobThatHasJustBegun() {
    long running = cluster.submit(Ask.job().by("bob").tasks(32));
    long id = cluster.submit(Ask.job());
    ModelTrainer trainer = new ModelTrainer();
    trainer.noteRun(cluster.job(running).spec(), 1000);

    Explanation why =
        cluster.explainer(trainer, _ -> true).explain(cluster.snapshot(), cluster.job(id));

    assertThat(why.likely().rough()).isTrue();
    assertThat(why.likely().millis()).isGreaterThan(cluster.now() + 60_000);
    assertThat(why.likely().lateMillis()).isEqualTo(why.planned().millis());
  }

  @Test
  void aTestBehindAQueueTooLongToFollowSaysWhenTheJobStartsAtTheEarliest() {
    cluster.set(
        site -> site.qos.add(Qos.unlimited("gold", new Rank(0, 1, Rank.Preemption.OFF, 0))));
    cluster.submit(Ask.job().by("bob").qos("gold").tasks(32).array(1, 1_000_000, 0).seconds(1));

    Trial.Planned planned = cluster.forecast(Ask.job().tasks(32));

    assertThat(planned.atEarliest()).isTrue();
    assertThat(planned.start().startMillis()).isGreaterThan(cluster.now() + 1000);
    assertThat(planned.start().parts()).hasSize(2);
  }

  @Test
  void aLightUserInABusyAccountIsToldThatItIsTheAccountAndNoOneElsesName() {
    cluster.use(
        new Tree()
            .account("busy", "ada", "heavy")
            .account("calm", "bob")
            .used("busy", "heavy", 3e9, 0)
            .used("calm", "bob", 1e9, 0));
    cluster.submit(Ask.job().by("bob").tasks(31));
    cluster.submit(Ask.job().by("heavy"));
    long id = cluster.submit(Ask.job());

    Explanation why =
        cluster
            .explainer(new ModelTrainer(), spec -> spec.account().equals("busy"))
            .explain(cluster.snapshot(), cluster.job(id));

    assertThat(why.shares().summary())
        .contains(
            "account busy, which has had 75.0%",
            "target of 50.0%", "own use within it is not over");
    assertThat((why.shares().levels().getFirst().recoveryMillis() - cluster.now()) / 86_400_000.0)
        .isCloseTo(4.1, within(0.05));
    assertThat(why.outlook().kind()).isEqualTo(Outlook.Kind.EXPECTED);
    assertThat(why.blockers().getFirst().holders())
        .containsExactly(
            new Blocker.Holder("", "", 1, 31), new Blocker.Holder("busy", "heavy", 1, 1));
    assertThat(why.summary() + why.blockers() + why.outlook() + why.shares().summary())
        .doesNotContain("bob", "calm");
  }

  @Test
  void beingPassedOverWhileUnderTargetIsUnexpected() {
    cluster.set(
        site -> site.qos.add(Qos.unlimited("gold", new Rank(10, 0, Rank.Preemption.OFF, 0))));
    cluster.use(new Tree().account("a", "ada").account("b", "bob"));
    cluster.submit(Ask.job().by("bob").tasks(32));
    long id = cluster.submit(Ask.job());
    assertThat(cluster.why(id).outlook().kind()).isEqualTo(Outlook.Kind.EXPECTED);

    cluster.submit(Ask.job().by("bob").tasks(32).qos("gold"));

    assertThat(cluster.why(id).outlook().kind()).isEqualTo(Outlook.Kind.UNEXPECTED);
  }

  @Test
  void anArrayIsNotToldToCutTheTimeOfItsRunningTasks() {
    long id = cluster.submit(Ask.job().cpus(12).seconds(HOUR).array(1, 5, 0));

    assertThat(cluster.why(id).suggestions())
        .map(Suggestion::message)
        .containsExactly("With --cpus-per-task 4 it starts now.");
  }

  @Test
  void aLaterTaskIsToldItsPlaceAndItsOwnStart() {
    long id = cluster.submit(Ask.job().cpus(12).array(1, 5, 0));

    assertThat(cluster.why(id, 5).summary())
        .startsWith("Task 1_5 is number 3 in its array's line.");
    assertThat(cluster.why(id, 5).planned().millis()).isEqualTo(cluster.now() + 2 * HOUR * 1000);
    assertThat(cluster.why(id, 3).summary()).isEqualTo(cluster.why(id).summary());
    assertThat(cluster.why(id, 3).planned()).isEqualTo(cluster.why(id).planned());
  }

  @Test
  void aTestOfAJobThatBeginsYearsFromNowHasAStart() {
    long begin = cluster.now() + 5 * JobSpec.HORIZON_SECONDS * 1000;

    assertThat(cluster.forecast(Ask.job().timing(begin, 0, 0)).start().startMillis())
        .isEqualTo(begin);
  }

  @Test
  void noLikelyStartIsBeforeTheBeginTime() {
    long begin = cluster.now() + HOUR * 1000;
    long id = cluster.submit(Ask.job().timing(begin, 0, 0));

    assertThat(cluster.why(id).likely().earlyMillis()).isEqualTo(begin);
  }

  @Test
  void theEndOfADistantAwardIsNoStartForAJobThatCannotHaveOne() {
    long distant = cluster.now() + 3 * JobSpec.HORIZON_SECONDS * 1000;
    cluster.use(
        new Tree()
            .account("a", "ada")
            .award(new Target("a", 0, distant, new RankingAmounts(8, 0))));
    long done = cluster.submit(Ask.job());
    cluster.finish(done);
    long never = cluster.submit(Ask.job().after(Dependencies.Kind.AFTER_NOT_OK, done));
    long behindIt = cluster.submit(Ask.job().after(Dependencies.Kind.AFTER_OK, never));

    assertThat(cluster.why(never).planned().end()).isEqualTo(QueueSimulation.End.NO_START);
    assertThat(cluster.why(behindIt).planned().end()).isEqualTo(QueueSimulation.End.NO_START);
  }

  @Test
  void anExclusiveJobIsToldThatItPaysForWholeNodes() {
    cluster.submit(Ask.job().tasks(32));

    assertThat(cluster.why(cluster.submit(Ask.job().exclusive())).charge()).contains("whole nodes");
  }

  @Test
  void aJobIsExplainedWhileNoNodeIsKnown() {
    cluster.submit(Ask.job().tasks(32));
    long id = cluster.submit(Ask.job());

    cluster.apply(new Event.InventoryLost());

    assertThat(cluster.why(id).blockers()).map(Blocker::kind).containsExactly(Blocker.Kind.OUTAGE);
  }

  @Test
  void aScriptIsExplainedWithoutBeingQueued() {
    cluster.submit(Ask.job().tasks(20).seconds(3 * HOUR));
    Explainer explainer = cluster.explainer(new ModelTrainer(), _ -> true);

    Trial trial = cluster.trial(Ask.job().tasks(16));

    assertThat(explainer.explain(trial.snapshot(), trial.job()).suggestions())
        .map(Suggestion::message)
        .containsExactly("With --ntasks 12 it starts now.");
    assertThat(cluster.snapshot().jobs().size()).isEqualTo(1);
  }
}
