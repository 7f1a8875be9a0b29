package dev.allot.scheduler;

import static dev.allot.api.v1.JobState.JOB_STATE_CANCELLED;
import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.api.v1.JobState.JOB_STATE_RUNNING;
import static dev.allot.testing.Client.untilExists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.TaskCount;
import dev.allot.api.v1.WatchJobsRequest;
import java.util.Iterator;
import org.junit.jupiter.api.Test;

/** Arrays, the names of their tasks, and jobs that wait for them. */
class ArraysTest extends SiteFixture {
  @Test
  void aThrottledArrayRunsEachTaskOnceAndThenItsDependent() throws Exception {
    String array = submit(untilExists("go") + "; echo ran", "'array': '1-9:2%2'");
    String after =
        submit("cat slurm-" + array + "_*.out > all", "'dependency': 'afterok:" + array + "'");

    assertThat(api.job(array).getArray().getWaiting()).isEqualTo("5,7,9");
    assertThat(api.job(array + "_3").getState()).isEqualTo(JOB_STATE_RUNNING);
    assertThat(api.job(array + "_9").getReason()).isEqualTo("JobArrayTaskLimit");
    assertThat(api.list(ListJobsRequest.newBuilder().addIds(array + "_9")))
        .extracting(Job::getId)
        .containsExactly(array);
    assertThat(api.job(after).getReason()).isEqualTo("Dependency");
    Iterator<JobEvent> last = watch(array + "_9");
    go();

    assertThat(api.awaitEnd(after).getState()).isEqualTo(JOB_STATE_COMPLETED);
    assertThat(last)
        .toIterable()
        .extracting(JobEvent::getState)
        .containsExactly(JOB_STATE_RUNNING, JOB_STATE_COMPLETED);
    assertThat(work.resolve("all")).content().hasLineCount(5);
    assertThat(api.call("GET", "jobs/" + array + "_7/output", "")).isEqualTo("ran\n");
    assertThat(api.list(ListJobsRequest.newBuilder().addIds(array))).hasSize(6);
    assertThat(api.list(ListJobsRequest.newBuilder().addIds(array + "_2"))).isEmpty();
  }

  @Test
  void anEndedTaskOfAnEndedArrayRunsAgain() throws Exception {
    String array = submit("echo ran >> runs", "'array': '0-1'");
    api.awaitEnd(array);

    api.call("POST", "jobs/" + array + "_1:requeue", "{}");

    assertThat(api.awaitEnd(array).getState()).isEqualTo(JOB_STATE_COMPLETED);
    assertThat(api.job(array + "_1").getAttempt()).isEqualTo(2);
    assertThat(work.resolve("runs")).content().hasLineCount(3);
  }

  @Test
  void aMillionTasksAreOneRecordThatIsEditedAndCancelledInParts() throws Exception {
    String array = submit("true", "'array': '0-1000000', 'hold': true");

    api.jobs().cancelJob(CancelJobRequest.newBuilder().setId(array + "_[10-999999]").build());
    api.call("PATCH", "jobs/" + array, "{'array': {'throttle': 3}, 'nice': 5}");
    api.call("PATCH", "jobs/" + array + "_4", "{'comment': 'mine'}");

    assertThat(api.job(array).getArray().getWaiting()).isEqualTo("0-3,5-9,1000000");
    assertThat(api.job(array).getArray().getThrottle()).isEqualTo(3);
    assertThat(api.job(array + "_4"))
        .extracting(Job::getComment, Job::getNice)
        .containsExactly("mine", 5);
    assertThat(api.job(array + "_77").getState()).isEqualTo(JOB_STATE_CANCELLED);
    assertThat(watch(array + "_77"))
        .toIterable()
        .extracting(JobEvent::getState)
        .containsExactly(JOB_STATE_CANCELLED);
    api.call("POST", "jobs/" + array + ":cancel", "{}");
    assertThat(api.job(array).getArray().getCountsList())
        .extracting(TaskCount::getState, TaskCount::getTasks)
        .containsExactly(tuple(JOB_STATE_CANCELLED, 1_000_001));
    assertThat(api.list(ListJobsRequest.newBuilder().addIds(array))).hasSize(2);
  }

  private Iterator<JobEvent> watch(String id) {
    return api.jobs().watchJobs(WatchJobsRequest.newBuilder().addJobIds(id).build());
  }
}
