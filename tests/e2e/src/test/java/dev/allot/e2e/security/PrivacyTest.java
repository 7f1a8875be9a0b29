package dev.allot.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.WatchJobsRequest;
import dev.allot.testing.Client;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** What users see of each other's jobs. */
@Order(2)
class PrivacyTest {
  private final SecuredCluster cluster = SecuredCluster.shared();
  private final Client owner = cluster.admin.as("owner", Role.ROLE_USER);
  private final Client other = cluster.admin.as("nosy", Role.ROLE_USER);
  private final Client coordinator = cluster.admin.as("pi", Role.ROLE_USER);

  @Test
  void othersSeeWhatAJobIsButNotWhatItDoes() throws Exception {
    String id =
        owner.submit(
            Client.script(
                cluster.folder,
                "#SBATCH --begin=now+1day -J x|COMPLETED|0:0 --comment=secret -o secret"));

    assertThat(other.call("GET", "jobs/" + id, "") + other.call("GET", "jobs?ids=" + id, ""))
        .contains("COMPLETED|0:0", "\"owner\"", "\"lab\"", "BeginTime")
        .doesNotContain("secret", cluster.folder.toString());
    assertThat(coordinator.job(id).getComment()).isEqualTo("secret");
    assertThat(
            cluster
                .allot(
                    other,
                    "sacct -a -nP -o JobName,State,ExitCode,TotalCPU -j %s; squeue -h -o '%%j|%%T' -j %<s"
                        .formatted(id))
                .lines())
        .containsExactly("x?COMPLETED?0:0|PENDING||", "x?COMPLETED?0:0|PENDING");
  }

  @Test
  void aSiteCanHideOthersJobsAltogether() throws Exception {
    String id = cluster.waitingJob(owner);
    cluster.admin.call("PATCH", "policy", "{'hideOthersJobs': true}");
    try {
      for (Client client : List.of(owner, coordinator, other)) {
        int seen = client.equals(other) ? 0 : 1;
        assertThat(client.list(ListJobsRequest.newBuilder().addIds(id))).hasSize(seen);
        assertThat(
                client.list(
                    ListJobsRequest.newBuilder().addIds(id).addStates(JobState.JOB_STATE_PENDING)))
            .hasSize(seen);
      }
      assertThatThrownBy(
              () -> other.submit(Client.script(cluster.folder, "#SBATCH -d afterok:" + id)))
          .hasMessageStartingWith("NOT_FOUND");
      assertThat(other.http("GET", "/v1/jobs/" + id, "").statusCode()).isEqualTo(404);
      assertThatThrownBy(
              () -> other.jobs().cancelJob(CancelJobRequest.newBuilder().setId(id).build()))
          .hasMessageStartingWith("NOT_FOUND");
      assertThatThrownBy(
              () ->
                  other
                      .jobs()
                      .watchJobs(WatchJobsRequest.newBuilder().addJobIds(id).build())
                      .next())
          .hasMessageStartingWith("NOT_FOUND");
    } finally {
      cluster.admin.call("PATCH", "policy", "{'hideOthersJobs': false}");
    }
  }
}
