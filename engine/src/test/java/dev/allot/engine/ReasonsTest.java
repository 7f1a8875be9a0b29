package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.explain.Blocker;
import dev.allot.engine.explain.Explanation;
import dev.allot.engine.explain.Outlook;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a job is told when more than a lack of nodes holds it back. */
class ReasonsTest {
  private static final long HOUR = 3600;

  private final Scenario cluster =
      new Scenario(List.of(Scenario.node("n1", 4, "a100"), Scenario.node("n2", 4, "a100")));

  @BeforeEach
  void addAPartition() {
    cluster.set(
        site -> site.partitions.add(Partition.open("one", Set.of("n1"), false, Rank.PLAIN)));
  }

  @Test
  void aLimitThatBindsOnlyWhereThereIsRoomGoesBeforeBusyNodesElsewhere() {
    Resources oneA100 = Resources.NONE.plus(Resources.gpu("a100"), 1);
    Terms capped = new Terms(1, false, Set.of(), "", 0, Resources.NONE, Resources.NONE, oneA100);
    cluster.use(
        new Tree()
            .account(Account.under(Account.ROOT, "dept", capped))
            .account(Account.under("dept", "lab", Terms.PLAIN), "ada"));
    long holder = cluster.submit(job().on("n1").gpus(Request.Gpus.Scope.NODE, 1, ""));
    cluster.submit(job());

    long id = cluster.submit(job().in("one", "batch").gpus(Request.Gpus.Scope.NODE, 1, ""));

    assertThat(cluster.reason(id).word()).isEqualTo("AssocGrpGRES");
    assertThat(cluster.reason(id).message())
        .contains(
            "In partition batch: Account dept is limited to 1 a100",
            "In partition one: It needs 1 GPU");
    Blocker limit = cluster.why(id).blockers().getFirst();
    assertThat(limit.jobIds()).containsExactly(holder);
    assertThat(limit.resource()).isEqualTo("gpu:a100");
  }

  @Test
  void everyJobThatLacksALicenceIsToldSoHoweverFarDownItIs() {
    cluster.set(site -> site.licences = Resources.NONE.plus("matlab", 1));
    List<Long> ids =
        Stream.generate(() -> cluster.submit(job().in("one", "batch").licence("matlab", 1)))
            .limit(5)
            .toList();

    assertThat(ids.subList(1, 5)).map(id -> cluster.reason(id).word()).containsOnly("Licenses");
    assertThat(cluster.why(ids.get(4)).outlook().reason())
        .contains("licences")
        .doesNotContain("busy");
  }

  @Test
  void onlyTheReservationsThatBlockAreNamedAndAllOfThem() {
    reserve("workshop", 1, "n1");
    reserve("shutdown", 24, "n1", "n2");
    long narrow = cluster.submit(job().seconds(72 * HOUR));
    long wide = cluster.submit(job().nodes(2).seconds(72 * HOUR));

    assertThat(cluster.reason(narrow).message()).contains("shutdown").doesNotContain("workshop");
    assertThat(cluster.why(narrow).blockers().toString()).doesNotContain("workshop");
    assertThat(cluster.reason(wide).message()).contains("shutdown", "workshop");
  }

  @Test
  void reservationsThatBlockOnlyTogetherAreBothNamed() {
    reserve("first", 1, "n1");
    reserve("second", 2, "n2");

    assertThat(cluster.reason(cluster.submit(job().seconds(5 * HOUR))).message())
        .contains("first", "second");
  }

  @Test
  void aReservationOfTheIdleNodesIsNamedThoughTheOthersWouldDo() {
    reserve("workshop", 1, "n2");
    cluster.submit(job().on("n1").cpus(4));

    Reason reason = cluster.reason(cluster.submit(job().in("one", "batch").seconds(5 * HOUR)));

    assertThat(reason.word()).startsWith("ReqNodeNotAvail");
    assertThat(reason.message()).contains("workshop");
  }

  @Test
  void aReservationThatTheJobWillMeetOnceThereIsRoomIsNamed() {
    reserve("shutdown", 2, "n1", "n2");
    cluster.submit(job().tasks(8).seconds(2 * HOUR - 60));

    assertThat(cluster.why(cluster.submit(job())).blockers().getLast().message())
        .contains("at the end of a reservation (shutdown)");
  }

  @Test
  void idleNodesThatAreKeptForAJobOfAnotherPartitionAreNotBusy() {
    cluster.submit(job().on("n2"));
    long wide = cluster.submit(job().tasks(8));

    long id = cluster.submit(job().in("one").seconds(2 * HOUR));

    assertThat(cluster.reason(id).word()).isEqualTo("Priority");
    assertThat(cluster.why(id).blockers().getFirst().jobIds()).containsExactly(wide);
  }

  @Test
  void aPartitionThatIsClosedToTheJobIsNamedBesideTheBusyOne() {
    cluster.submit(job().on("n1").cpus(4));
    cluster.set(site -> site.partitions.replaceAll(one -> one.withPaused(one.isDefault())));

    assertThat(cluster.why(cluster.submit(job().in("one", "batch"))).blockers())
        .map(Blocker::kind)
        .containsExactly(Blocker.Kind.ROOM, Blocker.Kind.PAUSED);
  }

  @Test
  void aJobOfManyTasksIsNotToldThatItNeedsOne() {
    cluster.submit(job().nodes(2).cpus(3));
    assertThat(cluster.why(cluster.submit(job().tasks(2).cpus(2))).summary())
        .contains("needs at least 2 CPUs on each of its nodes, and the most available is 1");

    Scenario full = Scenario.withNodes(2, 4);
    full.submit(job().tasks(8));
    assertThat(full.why(full.submit(job().tasks(8))).summary()).contains("needs 8 CPUs, and");
  }

  @ParameterizedTest
  @CsvSource({
    "tier, 'its QOS, gold, has a higher tier'",
    "priority, 'its QOS, gold, has a higher priority'",
    "nice, its nice value is lower"
  })
  void theRuleThatPutsAnotherJobFirstIsNamedAndFairShareIsNotBlamed(String rule, String words) {
    Rank rank =
        new Rank(
            rule.equals("priority") ? 10 : 0, rule.equals("tier") ? 1 : 0, Rank.Preemption.OFF, 0);
    cluster.set(
        site -> {
          site.useDefaults();
          site.qos.add(Qos.unlimited("gold", rank));
        });
    cluster.use(new Tree().account("a", "ada").account("b", "bob").used("a", "ada", 1e9, 0));
    cluster.submit(job().by("bob").tasks(8));
    long id =
        cluster.submit(job().tasks(8).with(spec -> spec.nice(rule.equals("nice") ? 1000 : 0)));
    cluster.submit(job().tasks(8).qos("gold"));

    Explanation why = cluster.why(id);

    assertThat(why.shares().levels().getFirst().status().isOverTarget()).isTrue();
    assertThat(why.outlook().reason()).contains(words).doesNotContain("target");
  }

  @Test
  void anOverdueJobIsFirstInLineAndIsNamedAsSuch() {
    cluster.set(
        site -> {
          site.useDefaults();
          site.backfill = new Backfill(1, true, 0.5, 60, 60, 0.01);
        });
    cluster.submit(job().tasks(8));
    long old = cluster.submit(job().tasks(8).seconds(10 * HOUR));
    cluster.pass(61_000);
    long brief = cluster.submit(job().seconds(60));

    assertThat(cluster.reason(old).word()).isEqualTo("Resources");
    assertThat(cluster.reason(brief).message()).contains("behind job " + old);
    assertThat(cluster.why(brief).outlook().reason()).contains("Job 2 comes first", "overdue");
  }

  @Test
  void aQosThatMayPreemptTheJobIsNamedAsGoingFirst() {
    cluster.set(
        site -> site.qos.add(Qos.unlimited("urgent", Rank.PLAIN).withPreempts(Set.of("normal"))));
    cluster.submit(job().tasks(8).qos("urgent"));
    long id = cluster.submit(job());
    cluster.submit(job().tasks(8).qos("urgent"));

    assertThat(cluster.why(id).outlook().reason())
        .contains("its QOS, urgent, may preempt this job");
  }

  @Test
  void aJobThatIsGuessedToBeShortIsNamedAsSuch() {
    cluster.set(Site::useDefaults);
    cluster.submit(job());
    cluster.runFor(HOUR);
    Ask quick = job().by("bob").tasks(8);
    for (int run = 0; run < 5; run++) {
      long id = cluster.submit(quick);
      cluster.confirm(id);
      cluster.pass(10_000);
      cluster.finish(id);
    }
    cluster.submit(job().by("cy").tasks(8));
    long id = cluster.submit(job().tasks(8));
    cluster.submit(quick);

    assertThat(cluster.why(id).blockers().getFirst().message()).contains("guessed to be short");
  }

  @Test
  void aHeldJobIsNotToldThatItsWaitIsExpected() {
    cluster.submit(job().tasks(8));
    long id = cluster.submit(job());
    cluster.control(id, Scenario.ADA, Event.Verb.HOLD);

    assertThat(cluster.why(id).outlook().kind()).isEqualTo(Outlook.Kind.NEVER);
    assertThat(cluster.why(id).outlook().reason()).endsWith("allot release " + id);
  }

  private void reserve(String name, long inHours, String... nodes) {
    cluster.set(
        site ->
            site.reservations.add(
                new Reservation(
                    name,
                    Set.of(nodes),
                    cluster.now() + inHours * HOUR * 1000,
                    2 * HOUR,
                    Reservation.Repeat.NEVER,
                    ZoneOffset.UTC,
                    AccessList.EVERYONE,
                    false)));
  }
}
