package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.cli.FakeCluster.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SbatchTest {
  private static final String JOB =
      "{'id': '7', 'state': 'JOB_STATE_PENDING', 'message': 'It waits its turn.'}";
  @TempDir Path directory;
  private FakeCluster cluster;

  @BeforeEach
  void start() throws IOException {
    cluster = new FakeCluster(directory);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aJobKnowsHowItWasSubmitted() throws IOException {
    Files.writeString(directory.resolve("job.sh"), "#!/bin/sh\n");
    Files.writeString(directory.resolve("hosts"), "n1\nn2\n");
    assertThat(cluster.answer(JOB).run("sbatch -i hosts -F hosts job.sh a").err()).isEmpty();
    SubmitJobRequest sent = cluster.requests.getFirst().submission();
    assertThat(
            List.of(
                sent.getCommand(),
                sent.getSubmitLine(),
                sent.getStdinPath(),
                sent.getResources().getNodeList()))
        .containsExactly(
            directory + "/job.sh", "sbatch -i hosts -F hosts job.sh a", "hosts", "n[1-2]");
  }

  @Test
  void aMissingFolderDrawsOneWarningAndTheJobIsQueued() throws IOException {
    Result result = cluster.answer(JOB).run("sbatch -o logs/%j.out -e logs/%j.err --wrap true");
    assertThat(result.out()).isEqualTo("Submitted batch job 7\n");
    assertThat(result.err())
        .contains("warning: the output folder " + directory + "/logs")
        .hasLineCount(1);
    Files.createDirectories(directory.resolve("logs/wrap"));
    assertThat(cluster.answer(JOB).run("sbatch -o logs/%x/%j.out -e logs/%a/err --wrap true").err())
        .isEmpty();
    assertThat(cluster.answer(JOB).run("sbatch -D nosuch --wrap true").err())
        .contains("working directory");
  }

  @Test
  void aRefusalEndsInSlurmsWordsAfterItsCause() {
    Result result = cluster.run("sbatch -a 3-1 --wrap x");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err())
        .contains("runs backwards")
        .endsWith("sbatch: error: Batch job submission failed: Invalid job array specification\n");
  }

  @Test
  void anOutageEndsInTheWordsThatClientsRetryOn() {
    cluster.environment.put("ALLOT_RETRY_SECONDS", "0");
    assertThat(cluster.refuse(503, "No leader.").run("sbatch --wrap x").err())
        .contains("No leader.")
        .endsWith("Batch job submission failed: Socket timed out on send/recv operation\n");
  }

  @Test
  void onlyAnotherClustersNameDrawsAWarning() {
    assertThat(cluster.answer(JOB).run("sbatch -M ALL --wrap true").err()).isEmpty();
    assertThat(cluster.answer(JOB).run("sbatch -M hpc1 --wrap true").err())
        .contains("this cluster, allot, stands for 'hpc1'");
  }

  @Test
  void aReplicaThatIsAwayIsPassedOverInSilence() throws Exception {
    int closed;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = socket.getLocalPort();
    }
    cluster.environment.put("ALLOT_RETRY_SECONDS", "0");
    cluster.environment.compute(
        "ALLOT_URL", (_, url) -> "http://127.0.0.1:" + closed + "/, " + url);

    Result result = cluster.answer(JOB).run("sbatch --wrap true");

    assertThat(result.err()).isEmpty();
    assertThat(result.status()).isZero();
  }

  @Test
  void aHintToRetryIsFollowedUnlessItIsLongerThanTheCommandWaits() {
    assertThat(cluster.busyFor(1).answer(JOB).run("sbatch --wrap true").status()).isZero();
    assertThat(cluster.requests).hasSize(2);

    assertThat(cluster.busyFor(3600).answer(JOB).run("sbatch --wrap true").err())
        .contains("Slow down.");
    assertThat(cluster.requests).hasSize(3);
  }
}
