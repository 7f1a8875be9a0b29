package dev.allot.e2e;

import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.api.v1.JobState.JOB_STATE_PENDING;
import static dev.allot.api.v1.JobState.JOB_STATE_RUNNING;
import static dev.allot.testing.Client.script;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.examples.portal.Portal;
import dev.allot.testing.Client;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnSharedCluster
class ReadingJobsTest {
  private final Up cluster = Up.shared();
  private final Client api = cluster.admin;
  @TempDir Path work;

  @Test
  void pagesCoverWaitingAndEndedJobsOnce() {
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < 7; i++) {
      ids.add(api.submit(script(work, "true").setName("paged").setHold(true)));
    }
    List.of(0, 3, 4).forEach(i -> cancel(ids.get(i)));

    List<String> listed = new ArrayList<>();
    ListJobsRequest.Builder request = ListJobsRequest.newBuilder().addNames("paged").setPageSize(2);
    do {
      ListJobsResponse page = api.jobs().listJobs(request.build());
      page.getJobsList().forEach(job -> listed.add(job.getId()));
      request.setPageToken(page.getNextPageToken());
    } while (!request.getPageToken().isEmpty());

    assertThat(listed).isEqualTo(ids);
    assertThat(api.list(request.addStates(JOB_STATE_PENDING).setNewestFirst(true)))
        .extracting(Job::getId)
        .containsExactly(ids.get(6), ids.get(5), ids.get(2), ids.get(1));
    ids.forEach(this::cancel);
  }

  @Test
  void aWatchResumesAfterItsCursor() throws Exception {
    Portal portal = new Portal(api.channel(), api.token());
    String id = portal.submit(script(work, "echo seen").build()).getId();
    List<JobEvent> all = new ArrayList<>();
    List<JobEvent> resumed = new ArrayList<>();

    portal.watch(id, "", all::add);
    portal.watch(id, all.getFirst().getCursor(), resumed::add);

    assertThat(all)
        .extracting(JobEvent::getState)
        .containsExactly(JOB_STATE_PENDING, JOB_STATE_RUNNING, JOB_STATE_COMPLETED);
    assertThat(resumed).isEqualTo(all.subList(1, 3));
    assertThat(portal.output(id)).asString(UTF_8).isEqualTo("seen\n");
    assertThat(api.http("GET", "/v1/jobs:watch?jobIds=" + id, "").body())
        .containsSubsequence("id: " + all.getLast().getCursor(), "JOB_STATE_COMPLETED");
  }

  @Test
  void thePortalExampleRunsFromItsSource() throws Exception {
    String output =
        cluster.shell(
            work,
            "home='%s'; '%s' -cp \"$home/lib/*\" \"$home\"/%s \"$home/examples/hello.sh\""
                .formatted(
                    Product.HOME,
                    Product.JAVA,
                    "examples/portal/src/main/java/dev/allot/examples/portal/Portal.java"));

    assertThat(output).containsSubsequence("JOB_STATE_COMPLETED", "Hello from job");
  }

  @Test
  void theApiDescribesItself() throws Exception {
    assertThat(api.http("GET", "/openapi.json", "").body()).contains("/v1/jobs/{id}:cancel");
    assertThat(api.http("GET", "/docs/index.html", "").body()).contains("swagger-ui");
  }

  private void cancel(String id) {
    api.jobs().cancelJob(CancelJobRequest.newBuilder().setId(id).build());
  }
}
