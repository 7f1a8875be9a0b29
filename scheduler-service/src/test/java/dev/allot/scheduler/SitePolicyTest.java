package dev.allot.scheduler;

import static dev.allot.api.v1.JobState.JOB_STATE_CANCELLED;
import static dev.allot.api.v1.JobState.JOB_STATE_PENDING;
import static dev.allot.api.v1.JobState.JOB_STATE_RUNNING;
import static dev.allot.testing.Client.untilExists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.BatchControlJobsRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobAction;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.Role;
import org.junit.jupiter.api.Test;

/** Rules, reservations and operators' controls apply as soon as they are set. */
class SitePolicyTest extends SiteFixture {
  @Test
  void rulesRouteJobsAndRefuseInTheSitesWords() throws Exception {
    api.call("POST", "partitions", "{'name': 'short', 'nodes': 'n4'}");
    api.call("PATCH", "policy", "{'rules': [{'name': 'replaced', 'refuse': 'Closed.'}]}");
    api.call(
        "PATCH",
        "policy",
        """
        {'rules': [
          {'name': 'wide', 'match': {'nodes': {'min': 3}}, 'refuse': 'Ask the help desk first.'},
          {'name': 'quick', 'match': {'timeLimit': {'max': '60s'}},
           'route': {'partitions': ['short']}, 'defaults': {'account': 'quick'}}]}
        """);

    Job routed = api.awaitEnd(submit("true", "'timeLimit': '30s'"));

    assertThat(routed)
        .extracting(Job::getPartition, Job::getAccount)
        .containsExactly("short", "quick");
    assertThatThrownBy(() -> submit("true", "'resources': {'nodes': 3}"))
        .hasMessage("INVALID_ARGUMENT: Ask the help desk first. (site rule wide)");
    assertThatThrownBy(() -> api.call("DELETE", "partitions/short", ""))
        .hasMessageContainingAll("FAILED_PRECONDITION", "policy.rules[1].route.partitions");
    assertThatThrownBy(() -> api.call("DELETE", "qos/normal", ""))
        .hasMessageContaining("Make another the default");
  }

  @Test
  void aPausedClusterStartsNothingAndAFilterCancelsOnlyWhatItMatches() throws Exception {
    api.call("POST", "partitions", "{'name': 'short', 'nodes': 'ALL'}");
    String array = submit(untilExists("go"), "'name': 'doomed', 'array': '0-9%1'");
    api.call("PATCH", "policy", "{'paused': true}");
    String doomed = submit("true", "'name': 'doomed'");
    String spared = submit("true", "'partition': 'batch,short'");
    BatchControlJobsRequest cancel =
        BatchControlJobsRequest.newBuilder()
            .setAction(JobAction.JOB_ACTION_CANCEL)
            .addNames("doomed")
            .addStates(JOB_STATE_PENDING)
            .build();

    assertThat(api.as("someone", Role.ROLE_USER).jobs().batchControlJobs(cancel).getCount())
        .isZero();
    assertThat(
            api.jobs()
                .batchControlJobs(cancel.toBuilder().setValidateOnly(true).build())
                .getCount())
        .isEqualTo(2);
    assertThat(api.jobs().batchControlJobs(cancel).getJobIdsList()).containsExactly(array, doomed);

    assertThat(api.job(doomed).getState()).isEqualTo(JOB_STATE_CANCELLED);
    assertThat(api.job(array + "_0").getState()).isEqualTo(JOB_STATE_RUNNING);
    assertThat(api.job(spared).getState()).isEqualTo(JOB_STATE_PENDING);
    assertThat(api.list(ListJobsRequest.newBuilder().addPartitions("short")))
        .extracting(Job::getId)
        .contains(spared);
    api.call("PATCH", "policy", "{'paused': false}");
    assertThat(api.awaitEnd(spared).getPartition()).isIn("batch", "short");
  }

  @Test
  void theDefaultMovesFromOnePartitionToAnother() throws Exception {
    api.call("POST", "partitions", "{'name': 'short', 'nodes': 'n4', 'isDefault': true}");
    Job first = api.awaitEnd(submit("true", ""));
    api.call("PATCH", "partitions/batch", "{'isDefault': true}");

    assertThat(first.getPartition()).isEqualTo("short");
    assertThat(api.call("GET", "partitions/short", "")).contains("\"isDefault\": false");
  }

  @Test
  void aReservationKeepsItsNodesForItsUsers() throws Exception {
    String reservation =
        api.call(
            "POST",
            "reservations",
            "{'name': 'course', 'nodes': 'n[1-3]', 'duration': '3600s', 'access': {'accounts': ['Class']}}");

    Job outside = occupy("");
    Job inside = occupy("'reservation': 'course', 'account': 'class', 'resources': {'nodes': 3}");

    assertThat(reservation).contains("nextStartTime");
    assertThat(nodes(outside.getAllocationList())).containsExactly("n4");
    assertThatThrownBy(() -> api.call("DELETE", "reservations/course", ""))
        .hasMessageContaining("still has job " + inside.getId());
  }
}
