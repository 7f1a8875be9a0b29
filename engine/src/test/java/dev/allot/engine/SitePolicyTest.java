package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static dev.allot.engine.model.jobs.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobSpecBuilder;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.policy.SubmissionRule;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SitePolicyTest {
  private static final AccessList BOB_ONLY = new AccessList(Set.of("bob"), Set.of(), Set.of());

  private final Scenario cluster = Scenario.withNodes(2, 2);

  @Test
  void aLimitedJobSaysWhichLimitAndHoldsNoOneUp() {
    cluster.set(
        site -> site.qos.add(limited(Resources.of(2, 0), Resources.NONE.plus(Limits.RUNNING, 2))));
    long first = cluster.submit(job().qos("q").cpus(2));

    long overCpus = cluster.submit(job().qos("q"));
    long another = cluster.submit(job().qos("q").by("bob"));
    long overJobs = cluster.submit(job().qos("q").by("cy"));

    assertThat(cluster.reason(overCpus).word()).isEqualTo("QOSMaxCpuPerUserLimit");
    assertThat(cluster.state(another)).isEqualTo(RUNNING);
    assertThat(cluster.reason(overJobs).word()).isEqualTo("MaxJobsPerAccount");
    assertThat(cluster.refusal(job().qos("q").tasks(3)).message())
        .contains("each user's CPUs to 2");
    cluster.finish(first);
    assertThat(cluster.state(overCpus)).isEqualTo(RUNNING);
  }

  @Test
  void submissionsAreCountedByTaskAndAcrossABatch() {
    cluster.set(
        site -> site.qos.add(limited(Resources.NONE.plus(Limits.SUBMITTED, 10), Resources.NONE)));
    cluster.submit(job().qos("q").array(1, 9, 0));

    assertThat(cluster.offer(job().qos("q"), job().qos("q"))).isInstanceOf(Outcome.Refused.class);
    assertThat(cluster.offer(job().qos("q"))).isInstanceOf(Outcome.Accepted.class);
  }

  @Test
  void aPartitionAdmitsOnlyThoseOnItsList() {
    cluster.set(
        site ->
            site.partitions.add(
                new Partition(
                    "own",
                    null,
                    false,
                    0,
                    0,
                    0,
                    1,
                    BOB_ONLY,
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

    assertThat(cluster.refusal(job().in("own")).message()).contains("not open to user ada");
    assertThat(cluster.refusal(job().in("own").by("bob").nodes(2)).message())
        .contains("a job's nodes to 1");
    assertThat(cluster.nodesOf(cluster.submit(job().in("own").by("bob").nodes(1).upTo(2))))
        .hasSize(1);
    assertThat(cluster.job(cluster.submit(job().in("own", "batch"))).run().partition())
        .isEqualTo("batch");
  }

  @Test
  void aPausedClusterTakesJobsAndStartsNone() {
    cluster.set(site -> site.paused = true);
    long id = cluster.submit(job());
    assertThat(cluster.reason(id).message()).contains("paused");

    cluster.set(site -> site.paused = false);
    assertThat(cluster.state(id)).isEqualTo(RUNNING);
  }

  @Test
  void onlyJobsThatEndBeforeMaintenanceStartAndTheRestFollowIt() {
    long start = cluster.now() + 1_000_000;
    cluster.set(
        site ->
            site.reservations.add(
                new Reservation(
                    "upgrade",
                    null,
                    start,
                    500,
                    Reservation.Repeat.NEVER,
                    ZoneOffset.UTC,
                    AccessList.EVERYONE,
                    true)));

    long tooLong = cluster.submit(job().seconds(1001));
    long fitting = cluster.submit(job().seconds(1000));

    assertThat(cluster.state(fitting)).isEqualTo(RUNNING);
    assertThat(cluster.reason(tooLong).word())
        .isEqualTo("ReqNodeNotAvail, Reserved for maintenance");
    assertThat(cluster.plannedStart(tooLong)).isEqualTo(start + 500_000);
    cluster.runFor(2000);
    assertThat(cluster.job(tooLong).run().startMillis()).isEqualTo(start + 500_000);
  }

  @Test
  void aReservationsUsersRunInsideItOnItsNodes() {
    long start = cluster.now() + 100_000;
    cluster.set(
        site ->
            site.reservations.add(
                new Reservation(
                    "course",
                    Set.of("n2"),
                    start,
                    600,
                    Reservation.Repeat.DAILY,
                    ZoneOffset.UTC,
                    BOB_ONLY,
                    false)));
    Consumer<JobSpecBuilder> inCourse = spec -> spec.reservation("course");

    long id = cluster.submit(job().by("bob").with(inCourse).seconds(JobSpec.NO_LIMIT));
    assertThat(cluster.reason(id).word()).isEqualTo("Reservation");
    assertThat(cluster.refusal(job().with(inCourse).seconds(60)).field()).isEqualTo("reservation");
    assertThat(cluster.refusal(job().by("bob").with(inCourse)).field()).isEqualTo("timeLimit");
    cluster.pass(100_000);

    assertThat(cluster.nodesOf(id)).containsExactly("n2");
    assertThat(cluster.job(id).run().limitSeconds()).isEqualTo(600);
  }

  @Test
  void rulesDefaultRouteAndRefuseInOrderAndAlsoOnUpdates() {
    SubmissionRule.Range any = SubmissionRule.Range.ANY;
    Function<SubmissionRule.Range, SubmissionRule.Match> ofTime =
        range ->
            new SubmissionRule.Match(
                Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), range, any, any, any, any, any);
    cluster.set(
        site -> {
          site.paused = true;
          site.partitions.add(Partition.open("short", null, false, Rank.PLAIN));
          site.rules.add(
              new SubmissionRule(
                  "default",
                  ofTime.apply(any),
                  new SubmissionRule.Defaults(List.of(), "", "lab", 600, 0),
                  List.of(),
                  "",
                  "",
                  false));
          site.rules.add(
              new SubmissionRule(
                  "route",
                  ofTime.apply(new SubmissionRule.Range(0, 600)),
                  SubmissionRule.Defaults.NONE,
                  List.of("short"),
                  "",
                  "",
                  true));
          site.rules.add(
              new SubmissionRule(
                  "cap",
                  ofTime.apply(new SubmissionRule.Range(7200, Long.MAX_VALUE)),
                  SubmissionRule.Defaults.NONE,
                  List.of(),
                  "",
                  "Two hours at most.",
                  false));
        });

    long id = cluster.submit(job().seconds(JobSpec.DEFAULT_LIMIT));

    assertThat(cluster.job(id).spec())
        .extracting(JobSpec::account, JobSpec::partitions, JobSpec::limitSeconds)
        .containsExactly("lab", List.of("short"), 600L);
    assertThat(cluster.job(cluster.submit(job())).spec().partitions()).containsExactly("batch");
    assertThat(cluster.refusal(job().seconds(JobSpec.NO_LIMIT)).message())
        .startsWith("Two hours at most.");
    assertThat(cluster.control(id, ADA, job().seconds(9000).update(Event.Field.LIMIT)))
        .isInstanceOf(Outcome.Refused.class);
  }

  private static Qos limited(Resources perUser, Resources perAccount) {
    return new Qos("q", Rank.PLAIN, AccessList.EVERYONE, 0, Resources.NONE, perUser, perAccount, 1);
  }
}
