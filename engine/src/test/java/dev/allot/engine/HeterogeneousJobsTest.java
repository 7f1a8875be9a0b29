package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.model.jobs.JobState.CANCELLED;
import static dev.allot.engine.model.jobs.JobState.COMPLETED;
import static dev.allot.engine.model.jobs.JobState.PENDING;
import static dev.allot.engine.model.jobs.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HeterogeneousJobsTest {
  private static final Requester ROOT = new Requester("root", true);

  private final Scenario cluster =
      new Scenario(List.of(Scenario.node("g1", 2, "a100"), Scenario.node("n1", 2)));

  @Test
  void noComponentStartsUntilAllCanAndLaterJobsDoNotKeepThemWaiting() {
    long inTheWay = cluster.submit(job().on("g1").cpus(2).seconds(100));
    long leader = submit(job().cpus(2).seconds(500), gpu().seconds(500));
    long longer = cluster.submit(job().cpus(2).seconds(500));
    long shorter = cluster.submit(job().seconds(50));

    assertThat(states(leader, leader + 1, longer, shorter))
        .containsExactly(PENDING, PENDING, PENDING, RUNNING);
    assertThat(cluster.reason(leader + 1)).isEqualTo(cluster.reason(leader));
    assertThat(cluster.reason(leader).word()).isEqualTo("Resources");
    assertThat(cluster.why(leader + 1).reason().message()).contains("start together");
    cluster.restart();
    cluster.finish(shorter);
    cluster.finish(inTheWay);

    assertThat(states(leader, leader + 1, longer)).containsExactly(RUNNING, RUNNING, PENDING);
    assertThat(cluster.nodesOf(leader)).containsExactly("n1");
  }

  @Test
  void aComponentThatCouldRunAnywhereLeavesTheOnlyNodeOfAnother() {
    long leader = submit(job().cpus(2), job().cpus(2).on("g1"));
    assertThat(List.of(cluster.nodesOf(leader), cluster.nodesOf(leader + 1)))
        .containsExactly(List.of("n1"), List.of("g1"));
  }

  @Test
  void componentsOnOneNodeGetDifferentGpus() {
    Scenario one = new Scenario(List.of(Scenario.node("g1", 2, "a100", "a100")));
    one.apply(new Event.Submit(List.of(together(gpu(), gpu()))));
    one.decide();
    assertThat(one.jobs().stream().map(job -> job.run().parts().getFirst().gpuIndices()))
        .containsExactlyInAnyOrder(List.of(0), List.of(1));
  }

  @Test
  void componentsThatNeverFitTogetherAreRefused() {
    assertThat(cluster.apply(new Event.Submit(List.of(together(gpu(), gpu())))))
        .isInstanceOfSatisfying(
            Outcome.Refused.class,
            refusal -> assertThat(refusal.message()).contains("even an idle cluster"));
    assertThat(cluster.jobs()).isEmpty();
  }

  @Test
  void theComponentsCountTogetherAgainstALimit() {
    cluster.set(
        site ->
            site.qos.add(
                new Qos(
                    "few",
                    Rank.PLAIN,
                    AccessList.EVERYONE,
                    0,
                    Resources.NONE,
                    Resources.NONE.plus(Resources.CPU, 2),
                    Resources.NONE,
                    1)));
    long other = cluster.submit(job().qos("few"));
    long leader = submit(job().qos("few"), job().qos("few"));

    assertThat(states(leader, leader + 1)).containsOnly(PENDING);
    assertThat(cluster.reason(leader).word()).startsWith("QOSMax");
    cluster.finish(other);
    assertThat(states(leader, leader + 1)).containsOnly(RUNNING);
  }

  @Test
  void componentsThatCouldNeverRunAtOnceAreRefused() {
    cluster.set(
        site ->
            site.qos.add(
                Qos.unlimited("one", Rank.PLAIN)
                    .withLimits(
                        Limits.NONE.with(Limits.Kind.PER_USER, Map.of(Limits.RUNNING, 1L)))));
    assertThat(
            cluster
                .apply(new Event.Submit(List.of(together(job().qos("one"), job().qos("one")))))
                .toString())
        .contains("all run at once");

    cluster.submit(job().on("g1").cpus(2));
    long leader = submit(job().on("g1").cpus(2), job().on("n1").cpus(2));
    assertThat(
            cluster
                .control(leader + 1, ROOT, job().on("g1").cpus(2).update(Event.Field.REQUEST))
                .toString())
        .contains("no room for component");
  }

  @Test
  void whyNamesTheComponentThatHasNoRoom() {
    cluster.submit(job().on("g1").cpus(2));
    long leader = submit(job().on("n1"), gpu());
    assertThat(cluster.why(leader).blockers().getFirst().message()).contains(leader + "+1");
  }

  @Test
  void theScriptsEndReleasesTheOthers() {
    long leader = started();
    cluster.end(leader, Event.Cause.EXITED, 3);
    cluster.end(leader + 1, Event.Cause.EXITED, null);
    assertThat(states(leader, leader + 1)).containsExactly(JobState.FAILED, COMPLETED);
  }

  @Test
  void aLeaderThatDidNotExitByItselfLeavesNoComponentCompleted() {
    long leader = started();
    cluster.end(leader, Event.Cause.TIME_LIMIT, null);
    cluster.end(leader + 1, Event.Cause.EXITED, null);
    assertThat(states(leader, leader + 1)).containsExactly(JobState.TIMEOUT, CANCELLED);
    assertThat(cluster.reason(leader + 1).message()).contains("TIMEOUT");
  }

  @Test
  void noComponentResumesWhileAnothersCpusAreTaken() {
    long leader =
        submit(job().on("n1").cpus(2), job().on("g1").cpus(2).memory(Request.Memory.Per.NODE, 1));
    cluster.confirm(leader + 1);
    cluster.confirm(leader);
    cluster.control(leader, ROOT, Event.Suspension.SUSPEND);
    long other = cluster.submit(job().on("g1").cpus(2).memory(Request.Memory.Per.NODE, 1));
    cluster.control(leader, ROOT, Event.Suspension.RESUME);

    assertThat(states(leader, leader + 1, other))
        .containsExactly(JobState.SUSPENDED, JobState.SUSPENDED, RUNNING);
    cluster.finish(other);
    assertThat(states(leader, leader + 1)).containsOnly(RUNNING);
  }

  @Test
  void theLossOfOneEndsAllAndNoneRunsAgain() {
    long leader = started();
    cluster.end(leader + 1, Event.Cause.NODE_DIED, null);
    cluster.end(leader, Event.Cause.EXITED, null);

    assertThat(states(leader, leader + 1)).containsExactly(CANCELLED, JobState.NODE_FAIL);
    assertThat(cluster.reason(leader).message()).contains(leader + "+1", "NODE_FAIL");
    assertThat(cluster.control(leader, ROOT, Event.Verb.REQUEUE))
        .isInstanceOf(Outcome.Refused.class);
  }

  @Test
  void aLaterComponentMayBeCancelledAloneOnlyOnceTheScriptRuns() {
    long running = started();
    long waiting = submit(gpu(), job());
    cluster.control(waiting + 1, ROOT, Event.Verb.HOLD);
    assertThat(cluster.job(waiting).hold()).isEqualTo(Job.Hold.ADMINISTRATOR);
    cluster.control(waiting + 1, ROOT, Event.Verb.CANCEL);
    cluster.control(running + 1, ROOT, Event.Verb.CANCEL);
    cluster.end(running + 1, Event.Cause.EXITED, null);

    assertThat(states(waiting, waiting + 1, running, running + 1))
        .containsExactly(CANCELLED, CANCELLED, RUNNING, CANCELLED);
  }

  private long started() {
    long leader = submit(job(), gpu());
    cluster.confirm(leader + 1);
    cluster.confirm(leader);
    return leader;
  }

  private static Ask gpu() {
    return job().gpus(Request.Gpus.Scope.NODE, 1, "");
  }

  private static Event.Submission together(Ask leader, Ask follower) {
    return new Event.Submission(
        leader.submission().spec(),
        false,
        Dependencies.NONE,
        null,
        false,
        List.of(follower.submission().spec()));
  }

  private long submit(Ask leader, Ask follower) {
    long id =
        ((Outcome.Accepted) cluster.apply(new Event.Submit(List.of(together(leader, follower)))))
            .jobIds()
            .getFirst();
    cluster.decide();
    return id;
  }

  private List<JobState> states(long... ids) {
    return LongStream.of(ids).mapToObj(cluster::state).toList();
  }
}
