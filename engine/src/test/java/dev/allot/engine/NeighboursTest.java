package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * One owner's great many jobs cost a bounded amount at each step, and all still come to their turn.
 */
class NeighboursTest {
  private final Scenario cluster = new Scenario(List.of(Scenario.node("n1", 4)), 100_000);

  @Test
  void theDependentsOfOneJobAreLetInOverSeveralCommitsAndARestart() {
    long parent = cluster.submit(job().cpus(4));
    cluster.offer(many(3000, _ -> job().cpus(4).after(Dependencies.Kind.AFTER_OK, parent)));
    long other = cluster.submit(job().by("bob").after(Dependencies.Kind.AFTER_OK, parent));

    cluster.finish(parent);
    assertThat(cluster.history.getLast().jobs()).hasSizeLessThan(600);
    assertThat(cluster.job(other).dependencies().terms()).noneMatch(Dependencies.Term::isOpen);
    cluster.restart();
    cluster.pass(1000);

    assertThat(cluster.jobs())
        .flatMap(job -> job.dependencies().terms())
        .noneMatch(Dependencies.Term::isOpen);
  }

  @Test
  void aRequeueHidesTheEndFromNoneOfThem() {
    long parent = cluster.submit(job().cpus(4));
    cluster.offer(many(3000, _ -> job().cpus(4).after(Dependencies.Kind.AFTER_OK, parent)));
    cluster.finish(parent);

    cluster.control(parent, ADA, Event.Verb.REQUEUE);

    assertThat(cluster.jobs())
        .flatMap(job -> job.dependencies().terms())
        .noneMatch(Dependencies.Term::isOpen);
  }

  @Test
  void aCircleThroughTwentyThousandNamesakesIsFound() {
    cluster.offer(many(20_000, _ -> job().after(Dependencies.Kind.SINGLETON, 0)));

    Outcome circle =
        cluster.control(
            2,
            ADA,
            job().after(Dependencies.Kind.AFTER_OK, 20_000).update(Event.Field.DEPENDENCIES));

    assertThat(((Outcome.Refused) circle).message()).contains("would wait for itself");
  }

  @Test
  void aMillionTasksFollowTheFewThatTheyMatch() {
    long parent = cluster.submit(job().array(0, 40, 1));
    long child =
        cluster.submit(
            job().array(0, 999_999, 0).after(Dependencies.Kind.AFTER_CORRESPONDING, parent));

    cluster.end(cluster.task(parent, 0).id(), Event.Cause.EXITED, 1);
    cluster.finish(cluster.task(parent, 1).id());

    assertThat(cluster.job(child).array().dropped()).isEqualTo(IndexSet.EMPTY.with(0));
    assertThat(cluster.task(child, 1).state()).isEqualTo(JobState.RUNNING);
    assertThat(cluster.job(child).array().waiting().size()).isEqualTo(999_998);
  }

  @Test
  void aJobFarBackAmongItsOwnersKindsStartsInAGap() {
    long running = cluster.submit(job().cpus(3).seconds(100_000));
    cluster.offer(many(5000, number -> job().cpus(number == 1200 ? 1 : 4).seconds(60 + number)));
    assertThat(cluster.reason(running + 2000).message()).contains("tried in turns");

    cluster.pass(10_000);

    assertThat(cluster.state(running + 1201)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void anExplanationNamesNoStartThatTheJobsLeftOutWouldPutOff() {
    cluster.offer(many(6000, _ -> job().cpus(4).seconds(1)));
    long other = cluster.submit(job().by("bob").cpus(4));
    Snapshot near = SnapshotCutoff.around(cluster.snapshot(), cluster.job(other));

    assertThat(near.jobs().size()).isLessThan(5100);
    assertThat(
            new QueueSimulation(new EngineSettings(1, 100_000, String::compareTo), Long.MAX_VALUE)
                .run(near, other, QueueSimulation.Lengths.LIMITS, cluster.now())
                .end())
        .isEqualTo(QueueSimulation.End.CUT_SHORT);
    assertThat(cluster.why(other).blockers()).anyMatch(one -> one.message().contains("At least"));
  }

  private static Ask[] many(int count, IntFunction<Ask> each) {
    return IntStream.range(0, count).mapToObj(each).toArray(Ask[]::new);
  }

  @Test
  void aTrialCountsTheJobsThatItLeavesOutAgainstLimits() {
    cluster.set(
        site ->
            site.qos.add(
                new Qos(
                    "few",
                    Rank.PLAIN,
                    AccessList.EVERYONE,
                    0,
                    Resources.NONE,
                    Resources.NONE,
                    Resources.NONE.plus(Limits.SUBMITTED, 6000),
                    1)));
    cluster.offer(many(6000, _ -> job().cpus(4).qos("few")));

    assertThat(cluster.trial(job().by("bob").qos("few")).outcome())
        .isInstanceOf(Outcome.Refused.class);
  }
}
