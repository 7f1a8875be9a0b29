package dev.allot.e2e.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.allot.api.v1.JobState;
import dev.allot.e2e.rig.Product;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The queue goes on while the accounting service is away. */
@Tag("faults")
class OutageTest extends AccountsFixture {
  @Test
  void aNewSchedulerAdmitsAndRanksByItsStoredCopy() throws Exception {
    account("ours", "", Product.USER);
    account("theirs", "", "ada");
    call(
        "POST accounts:batchChange",
        "{'changes': [{'setRecentUsage': {'account': 'theirs', 'user': 'ada', 'cpu': 1000}}]}");

    cluster.kill("accounting");
    cluster.kill("scheduler");
    cluster.start("scheduler");
    String id = cluster.whenReachable(() -> submit("ours", "true", ""));

    assertThatThrownBy(() -> submit("theirs", "true", "")).hasMessageContaining("theirs");
    assertThat(get("shares?accounts=theirs").at("/rows/0/rawUsage").asDouble())
        .isCloseTo(1000, within(1.0));
    assertThat(refusal(503, api, "POST accounts", "{'name': 'later'}"))
        .contains("accounting service");
    assertThat(api.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);

    cluster.start("accounting");
    api.awaitLedger("ours");
    assertThat(recent(cluster.whenReachable(this::tree), "ours")).isPositive();
  }
}
