package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.Event;
import dev.allot.engine.lifecycle.runs.RunReports;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunsTest {
  private final Scenario cluster = Scenario.withNodes(2, 1);

  @ParameterizedTest
  @CsvSource({
    "EXITED, 0, IF_KNOWN_DEAD, COMPLETED, 1",
    "EXITED, 3, ALWAYS, FAILED, 1",
    "TIME_LIMIT, 0, ALWAYS, TIMEOUT, 1",
    "LAUNCH_FAILED, , ALWAYS, FAILED, 1",
    "NODE_DIED, , IF_KNOWN_DEAD, RUNNING, 2",
    "NODE_DIED, , NEVER, NODE_FAIL, 1",
    "NODE_LOST, , IF_KNOWN_DEAD, NODE_FAIL, 1",
    "NODE_LOST, , ALWAYS, RUNNING, 2"
  })
  void howARunEndsDecidesWhatBecomesOfItsJob(
      Event.Cause cause, Integer exitCode, JobSpec.Requeue requeue, JobState state, int attempt) {
    long id = cluster.submit(job().requeue(requeue));

    cluster.end(id, cause, exitCode);

    assertThat(cluster.state(id)).isEqualTo(state);
    assertThat(cluster.job(id).attempt()).isEqualTo(attempt);
  }

  @Test
  void aJobThatKeepsBringingNodesDownIsGivenUp() {
    long id = cluster.submit(job());

    for (int failure = 0; failure <= RunReports.MAX_NODE_FAILURES; failure++) {
      cluster.end(id, Event.Cause.NODE_DIED, null);
    }

    assertThat(cluster.state(id)).isEqualTo(JobState.NODE_FAIL);
  }

  @Test
  void newsOfAnOldAttemptOnlyHasItDropped() {
    long id = cluster.submit(job());
    cluster.end(id, Event.Cause.NODE_DIED, null);

    cluster.apply(new Event.Report(id, 1, null, new Event.End(0, Event.Cause.EXITED, 0, null, "")));

    assertThat(cluster.state(id)).isEqualTo(JobState.RUNNING);
    assertThat(cluster.lastOrders()).containsExactly(new Decisions.Drop(id, 1));
  }

  @Test
  void aJobIsChargedWhileItRuns() {
    long id = cluster.submit(job());
    cluster.confirm(id);

    cluster.pass(Scenario.CHARGE_INTERVAL);

    assertThat(cluster.chargedMillis(id)).isEqualTo(Scenario.CHARGE_INTERVAL);
  }

  @Test
  void timeChargedAfterARunHadEndedIsGivenBack() {
    long id = cluster.submit(job());
    cluster.confirm(id);
    Event.End end = new Event.End(cluster.now() + 5000, Event.Cause.EXITED, 0, null, "");
    cluster.pass(3 * Scenario.CHARGE_INTERVAL);

    cluster.apply(new Event.Report(id, 1, null, end));

    assertThat(cluster.chargedMillis(id)).isEqualTo(5000);
  }

  @Test
  void nothingStartsWhileTheNodesAreNotKnown() {
    cluster.apply(new Event.InventoryLost());
    long id = cluster.submit(job());
    assertThat(cluster.reason(id).message()).contains("node service");

    cluster.apply(new Event.Inventory(List.of(node("n1", 1)), Topology.FLAT));
    assertThat(cluster.state(id)).isEqualTo(JobState.RUNNING);
  }
}
