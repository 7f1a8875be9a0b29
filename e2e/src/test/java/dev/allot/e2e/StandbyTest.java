package dev.allot.e2e;

import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.e2e.rig.Client.script;
import static dev.allot.e2e.rig.Client.untilExists;
import static dev.allot.e2e.rig.SeparateCluster.SECOND_HOST;
import static dev.allot.e2e.rig.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Client;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.SeparateCluster;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Two schedulers and two node services, all alive, while the lead passes between them. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "needs a second loopback address")
@Tag("faults")
class StandbyTest {
  private static final String STARTED = "Started ";

  @TempDir Path work;

  @Test
  void standbysTakeOverAndTheSchedulerFindsTheNodeLeader() throws Exception {
    try (SeparateCluster cluster = new SeparateCluster(Product.scratch("standby"))) {
      cluster.addReplicas();
      cluster.start();
      String id =
          cluster.admin.submit(script(work, "echo start; " + untilExists("go") + "; echo end"));
      await().until(() -> Files.readString(work.resolve("slurm-" + id + ".out")).contains("start"));
      cluster.start("node-2");
      cluster.start("scheduler-2");
      cluster.awaitOutput("node-2", STARTED);
      cluster.awaitOutput("scheduler-2", STARTED);
      ManagedChannel channel =
          Grpc.newChannelBuilderForAddress(
                  SECOND_HOST, cluster.addresses().grpc(), InsecureChannelCredentials.create())
              .build();
      try {
        Client second =
            new Client(
                "http://" + SECOND_HOST + ":" + cluster.addresses().http(),
                channel,
                cluster.admin.token());
        await()
            .until(
                () ->
                    second.http("GET", "/v1/jobs/" + id + "/output", "").body().equals("start\n"));
        assertThat(second.awaitEnd(second.submit(script(work, "true"))).getState())
            .isEqualTo(JOB_STATE_COMPLETED);
        assertThat(second.http("GET", "/v1/jobs/999", "").body()).contains("no job");

        // The name's first address is then a standby, which forwards to the leader.
        cluster.kill("node");
        cluster.awaitOutput("node-2", "This node service leads");
        cluster.start("node");
        cluster.awaitOutput("node", STARTED);
        cluster.kill("scheduler");
        Files.createFile(work.resolve("go"));

        assertThat(second.awaitEnd(id).getState()).isEqualTo(JOB_STATE_COMPLETED);
        for (int call = 0; call < 4; call++) {
          assertThat(second.node("n1").getReason()).isEmpty();
          assertThat(second.http("GET", "/v1/jobs/" + id + "/output", "").body())
              .isEqualTo("start\nend\n");
        }
        assertThat(second.awaitEnd(second.submit(script(work, "true"))).getState())
            .isEqualTo(JOB_STATE_COMPLETED);
        second.awaitLedger("default");
      } finally {
        channel.shutdownNow();
      }
    }
  }
}
