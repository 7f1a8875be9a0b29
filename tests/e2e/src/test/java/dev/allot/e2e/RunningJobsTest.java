package dev.allot.e2e;

import static dev.allot.api.v1.JobState.JOB_STATE_CANCELLED;
import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.api.v1.JobState.JOB_STATE_FAILED;
import static dev.allot.api.v1.JobState.JOB_STATE_RUNNING;
import static dev.allot.api.v1.JobState.JOB_STATE_TIMEOUT;
import static dev.allot.testing.Client.script;
import static dev.allot.testing.Client.untilExists;
import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.HttpBody;
import com.google.protobuf.util.Durations;
import dev.allot.api.v1.BatchSubmitJobsRequest;
import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.DrainNodeRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeState;
import dev.allot.api.v1.ReadJobOutputRequest;
import dev.allot.api.v1.ReleaseJobRequest;
import dev.allot.api.v1.RequeueJobRequest;
import dev.allot.api.v1.ResumeNodeRequest;
import dev.allot.api.v1.SignalJobRequest;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnSharedCluster
class RunningJobsTest {
  private final Client api = Up.shared().admin;
  @TempDir Path work;

  @Test
  void aScriptRunsInItsDirectoryWithSlurmsVariables() throws Exception {
    String id =
        api.submit(
            script(
                    work,
                    "#SBATCH -J probe -e %x.err\necho $SLURM_JOB_ID $SLURM_JOB_NAME $1 $COLOUR $HOME; echo oops >&2; exit 3")
                .addArgs("first")
                .putEnvironment("COLOUR", "green"));

    Job job = api.awaitEnd(id);

    assertThat(job.getState()).isEqualTo(JOB_STATE_FAILED);
    assertThat(job.getExitCode()).isEqualTo(3);
    assertThat(work.resolve("slurm-" + id + ".out"))
        .hasContent(id + " probe first green " + System.getProperty("user.home"));
    assertThat(api.http("GET", "/v1/jobs/" + id + "/output?stderr=true", "").body())
        .isEqualTo("oops\n");
  }

  @Test
  void aJobIsEndedAtItsTimeLimitAndLeavesNoChild() throws Exception {
    String id =
        api.submit(
            script(work, "(sleep 300 & echo $! > orphan); sleep 300")
                .setTimeLimit(Durations.fromSeconds(2)));

    assertThat(api.awaitEnd(id).getState()).isEqualTo(JOB_STATE_TIMEOUT);
    long orphan = Long.parseLong(Files.readString(work.resolve("orphan")).strip());
    assertThat(ProcessHandle.of(orphan)).isEmpty();
  }

  @Test
  void aMissingDirectoryFailsTheJobAndSaysSo() {
    Job job = api.awaitEnd(api.submit(script(work.resolve("absent"), "true")));

    assertThat(job.getState()).isEqualTo(JOB_STATE_FAILED);
    assertThat(job.getMessage()).contains("absent");
  }

  @Test
  void aJobIsHeldUpdatedReleasedSignalledRequeuedAndCancelled() throws Exception {
    String id =
        api.submit(
            script(work, "trap 'echo caught' USR1; echo started; " + untilExists("never"))
                .setHold(true));
    Path output = work.resolve("slurm-" + id + ".out");
    assertThat(api.job(id).getReason()).isEqualTo("JobHeldUser");
    assertThat(api.http("PATCH", "/v1/jobs/" + id, "{\"name\": \"renamed\"}").body())
        .contains("renamed");

    api.jobs().releaseJob(ReleaseJobRequest.newBuilder().setId(id).build());
    await().until(() -> Files.readString(output).contains("started"));
    api.jobs()
        .signalJob(
            SignalJobRequest.newBuilder().setId(id).setSignal("USR1").setScriptOnly(true).build());
    await().until(() -> Files.readString(output).contains("caught"));

    api.jobs().requeueJob(RequeueJobRequest.newBuilder().setId(id).build());
    await().until(() -> Files.readString(output).endsWith("started\n"));
    api.jobs().cancelJob(CancelJobRequest.newBuilder().setId(id).build());

    assertThat(api.awaitEnd(id))
        .extracting(Job::getState, Job::getAttempt, Job::getCancelledBy)
        .containsExactly(JOB_STATE_CANCELLED, 2, Product.USER);
  }

  @Test
  void outputIsFollowedAndUsageChargedWhileTheJobRuns() throws Exception {
    String id =
        api.submit(
            script(work, "echo one; " + untilExists("go") + "; echo two").setAccount("ongoing"));
    Iterator<HttpBody> parts =
        api.jobs()
            .readJobOutput(ReadJobOutputRequest.newBuilder().setId(id).setFollow(true).build());
    StringBuilder output = new StringBuilder();
    while (output.isEmpty()) {
      output.append(parts.next().getData().toStringUtf8());
    }
    await().until(() -> api.usage("ongoing").getCpuSeconds() > 0);
    assertThat(api.job(id).getState()).isEqualTo(JOB_STATE_RUNNING);

    Files.createFile(work.resolve("go"));
    parts.forEachRemaining(part -> output.append(part.getData().toStringUtf8()));

    assertThat(output).hasToString("one\ntwo\n");
    api.awaitEnd(id);
    api.awaitLedger("ongoing");
  }

  @Test
  void aDrainedNodeTakesNoJobUntilItIsResumed() {
    api.nodes().drainNode(DrainNodeRequest.newBuilder().setName("n2").setReason("fan").build());
    assertThat(api.node("n2").getDrain().getReason()).isEqualTo("fan");
    String id = api.submit(script(work, "#SBATCH -N 4\necho $SLURM_JOB_NODELIST").setHold(true));
    await().until(() -> api.node("n2").getState() == NodeState.NODE_STATE_DRAINED);
    api.jobs().releaseJob(ReleaseJobRequest.newBuilder().setId(id).build());
    await().until(() -> api.job(id).getReason().equals("ReqNodeNotAvail"));

    api.nodes().resumeNode(ResumeNodeRequest.newBuilder().setName("n2").build());

    assertThat(api.awaitEnd(id).getState()).isEqualTo(JOB_STATE_COMPLETED);
    assertThat(work.resolve("slurm-" + id + ".out")).hasContent("n[1-4]");
  }

  /** Each job locks its node with a folder, so two on one node would fail one of them. */
  @Test
  void twoHundredJobsShareFourNodesAndAreChargedTheirRunTimes() {
    BatchSubmitJobsRequest.Builder batch = BatchSubmitJobsRequest.newBuilder();
    for (int i = 0; i < 200; i++) {
      batch.addRequests(
          script(work, "mkdir $SLURMD_NODENAME && sleep 0.05 && rmdir $SLURMD_NODENAME")
              .setAccount("flood"));
    }

    List<Job> ended =
        api.jobs().batchSubmitJobs(batch.build()).getJobsList().stream()
            .map(job -> api.awaitEnd(job.getId()))
            .toList();

    assertThat(ended).hasSize(200).allMatch(job -> job.getState() == JOB_STATE_COMPLETED);
    assertThat(ended.stream().map(job -> job.getAllocation(0).getNode()).distinct()).hasSize(4);
    api.awaitLedger("flood");
  }
}
