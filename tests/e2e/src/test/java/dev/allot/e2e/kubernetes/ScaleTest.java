package dev.allot.e2e.kubernetes;

import static dev.allot.api.v1.JobState.JOB_STATE_CANCELLED;
import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.ListNodesRequest;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Last, because its nodes and pods stay. */
@Tag("kubernetes")
@Order(Integer.MAX_VALUE)
class ScaleTest {
  private static final int NODES = 1000;
  private static final int TENANTS_EACH = 4;

  @Test
  void aThousandNodesAndFiveThousandPodsAreFollowedByWatchesAlone() throws IOException {
    Release release = Release.shared();
    ApiServer server = release.server;
    long reads = server.reads();
    try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
      IntStream.range(0, NODES)
          .forEach(
              node ->
                  pool.execute(
                      () -> {
                        release.kubelet.addNode("m" + node, "rack" + node / 20, 0);
                        for (int tenant = 0; tenant < TENANTS_EACH; tenant++) {
                          server
                              .client
                              .resource(
                                  new PodBuilder()
                                      .withNewMetadata()
                                      .withNamespace("default")
                                      .withName("t" + node + "-" + tenant)
                                      .endMetadata()
                                      .withNewSpec()
                                      .withNodeName("m" + node)
                                      .addNewContainer()
                                      .withName("a")
                                      .withImage("a")
                                      .withNewResources()
                                      .addToRequests("cpu", new Quantity("250m"))
                                      .endResources()
                                      .endContainer()
                                      .endSpec()
                                      .build())
                              .create();
                        }
                      }));
    }
    await()
        .until(
            () ->
                release
                        .admin
                        .nodes()
                        .listNodes(ListNodesRequest.newBuilder().setPageSize(10_000).build())
                        .getNodesList()
                        .stream()
                        .filter(node -> node.getCapacity().getCpus() == 3)
                        .count()
                    == NODES);

    String id = release.submit("-p pods --container-image=idle -c3 -w m[0-999]", "true");
    await().until(() -> release.admin.job(id).getStdoutPath().startsWith("pods:"));
    assertThat(release.podsOf(id)).hasSize(NODES);
    assertThat(server.reads() - reads).isLessThan(10);

    release.shell("scancel " + id);
    assertThat(release.admin.awaitEnd(id).getState()).isEqualTo(JOB_STATE_CANCELLED);
    release.awaitNothingLeft();
  }
}
