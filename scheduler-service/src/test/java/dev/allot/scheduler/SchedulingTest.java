package dev.allot.scheduler;

import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.api.v1.JobState.JOB_STATE_RUNNING;
import static dev.allot.api.v1.JobState.JOB_STATE_SUSPENDED;
import static dev.allot.testing.Client.untilExists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.ExplainJobRequest;
import dev.allot.api.v1.Explanation;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.Milestone;
import dev.allot.api.v1.TestJobRequest;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Backfill, preemption, forecasts and placement on four live nodes of one CPU. */
class SchedulingTest extends SiteFixture {
  @Test
  void aShortJobBackfillsPastABlockedWideOneWhichStillStartsOnTime() throws Exception {
    api.call("POST", "qos", "{'name': 'high', 'rank': {'priority': 1}}");
    Job running = occupy("'resources': {'nodes': 3}");
    String wide = submit("true", "'qos': 'high', 'resources': {'nodes': 4}");
    String tooLong = submit("true", "'timeLimit': '600s'");

    Job brief = api.awaitEnd(submit("true", "'timeLimit': '60s'"));

    Job blocked = api.job(wide);
    long promised = millis(blocked.getPlannedStart().getTime());
    assertThat(brief.getState()).isEqualTo(JOB_STATE_COMPLETED);
    assertThat(blocked.getReason()).isEqualTo("Resources");
    assertThat(promised).isEqualTo(millis(running.getStartTime()) + 300_000);
    assertThat(blocked.getPriorities(0).getPriority())
        .isGreaterThan(api.job(tooLong).getPriorities(0).getPriority());
    go();
    Job started = api.awaitEnd(wide);
    assertThat(millis(started.getStartTime())).isLessThanOrEqualTo(promised);
    assertThat(millis(api.awaitEnd(tooLong).getStartTime()))
        .isGreaterThanOrEqualTo(millis(started.getEndTime()));
  }

  @Test
  void aJobFarDownHasTheSameStartInEveryAnswer() throws Exception {
    Job running = occupy("'resources': {'nodes': 4}");
    String wide = "'timeLimit': '300s', 'resources': {'nodes': 4}";
    submit("true", wide);
    submit("true", wide);
    Job tested = test(wide);
    String last = submit("true", wide);

    Explanation why = explain(last);

    assertThat(List.of(tested, api.job(last), why.getJob()))
        .map(job -> job.getPlannedStart().getTime())
        .containsOnly(why.getPlannedStartTime());
    assertThat(millis(why.getPlannedStartTime()))
        .isEqualTo(millis(running.getStartTime()) + 900_000);
    assertThat(why.getSummary()).isEqualTo(api.job(last).getMessage());
  }

  @Test
  void aHigherQosRequeuesALowerOne() throws Exception {
    tiers("REQUEUE");
    String victim = occupy("'qos': 'low', 'resources': {'nodes': 4}").getId();

    Job urgent = api.awaitEnd(submit("true", "'qos': 'high'"));
    go();

    Job again = api.awaitEnd(victim);
    assertThat(List.of(urgent.getState(), again.getState())).containsOnly(JOB_STATE_COMPLETED);
    assertThat(again.getAttempt()).isEqualTo(2);
    assertThat(again.getStoryList())
        .map(Milestone::getMessage)
        .contains("It was preempted by job " + urgent.getId() + ", and requeued.")
        .endsWith("It ended as COMPLETED.");
    assertThat(explain(victim).getStoryList()).isEqualTo(again.getStoryList());
  }

  @Test
  void aSuspendedJobGoesOnLaterAndIsChargedOnlyForRunning() throws Exception {
    tiers("SUSPEND");
    String victim =
        occupy(
                "'qos': 'low', 'account': 'suspension', 'resources': {'nodes': 4, 'memoryPerNodeMib': 100}")
            .getId();

    String urgent =
        submit(
            "touch began; " + untilExists("done"),
            "'qos': 'high', 'account': 'suspension', 'resources': {'memoryPerNodeMib': 100}");
    Job suspended = api.awaitState(victim, JOB_STATE_SUSPENDED);
    Waiting.await().until(() -> Files.exists(work.resolve("began")));
    assertThat(api.job(victim).getRunTime()).isEqualTo(suspended.getRunTime());
    Files.createFile(work.resolve("done"));
    api.awaitEnd(urgent);
    api.awaitState(victim, JOB_STATE_RUNNING);
    go();

    Job ended = api.awaitEnd(victim);
    assertThat(ended.getState()).isEqualTo(JOB_STATE_COMPLETED);
    assertThat(ended.getAttempt()).isEqualTo(1);
    assertThat(Durations.toMillis(ended.getSuspendedTime()))
        .isPositive()
        .isEqualTo(
            millis(ended.getEndTime())
                - millis(ended.getStartTime())
                - Durations.toMillis(ended.getRunTime()));
    api.awaitLedger("suspension");
  }

  @Test
  void aTestNamesTheNodesAndTheStartAndQueuesNothing() throws Exception {
    Job running = occupy("'resources': {'nodeList': 'n[1-3]'}");

    Job now = test("'resources': {'switches': 1}");
    Job later = test("'resources': {'nodeList': 'n[3-4]'}");

    assertThat(nodes(now.getPlannedStart().getAllocationList())).containsExactly("n4");
    assertThat(now.getWarningsList()).singleElement().asString().contains("--switches");
    assertThat(nodes(later.getPlannedStart().getAllocationList())).containsExactly("n3", "n4");
    assertThat(millis(later.getPlannedStart().getTime()))
        .isEqualTo(millis(running.getStartTime()) + 300_000);
    assertThat(later.getQos()).isEqualTo("normal");
    assertThatThrownBy(() -> api.job(later.getId())).hasMessageContaining("NOT_FOUND");
    assertThatThrownBy(() -> test("'qos': 'none'")).hasMessageContaining("INVALID_ARGUMENT: qos");
  }

  @Test
  void topologyAndFeaturesSetByApiSteerPlacement() throws Exception {
    api.call(
        "PUT",
        "topology",
        "{'tree': {'switches': [{'name': 'odd', 'nodes': 'n[1,3]'}, {'name': 'even', 'nodes': 'n[2,4]'}, {'name': 'top', 'switches': 'odd,even'}]}}");
    api.call("PATCH", "nodes/n4", "{'features': ['big']}");
    // The node service tells the scheduler in order, so the topology has come with the feature.
    Waiting.await()
        .ignoreExceptions()
        .until(() -> test("'resources': {'constraint': 'big'}").hasPlannedStart());

    Job big = occupy("'resources': {'constraint': 'big'}");
    Job pair = occupy("'resources': {'nodes': 2}");

    api.call("PATCH", "nodes/n4?updateMask=features", "{}");
    assertThat(nodes(big.getAllocationList())).containsExactly("n4");
    assertThat(nodes(pair.getAllocationList())).containsExactly("n1", "n3");
    assertThatThrownBy(
            () -> api.call("PUT", "topology", "{'grid': {'sizes': [2, 2], 'nodes': 'n1'}}"))
        .hasMessageContaining("4 points and 1 nodes");
  }

  private Explanation explain(String id) {
    return api.jobs().explainJob(ExplainJobRequest.newBuilder().setId(id).build());
  }

  private Job test(String fields) throws IOException {
    return api.jobs()
        .testJob(TestJobRequest.newBuilder().setJob(request("true", fields)).build())
        .getJob();
  }

  private void tiers(String how) throws Exception {
    api.call("POST", "qos", "{'name': 'low', 'rank': {'preemption': 'PREEMPTION_" + how + "'}}");
    api.call("POST", "qos", "{'name': 'high', 'rank': {'tier': 1}}");
  }
}
