package dev.allot.e2e.kubernetes;

import static dev.allot.api.v1.JobState.JOB_STATE_CANCELLED;
import static dev.allot.api.v1.JobState.JOB_STATE_FAILED;
import static dev.allot.api.v1.JobState.JOB_STATE_NODE_FAIL;
import static dev.allot.api.v1.JobState.JOB_STATE_OUT_OF_MEMORY;
import static dev.allot.api.v1.JobState.JOB_STATE_RUNNING;
import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs as pods on real kubelets. The partition "pods" has a supervisor, and "bare" has none. */
@Tag("kubelets")
class GuestJobsTest {
  private static final String FOR_EVER = "echo up; sleep 3000";

  private final Release release = Release.onGuests();
  private final ApiServer server = release.server;
  private final Client admin = release.admin;
  private final Path shared = server.folder.resolve("data/shared");

  @AfterEach
  void nothingIsLeftBehind() throws IOException {
    release.shell("allot cancel --user admin >/dev/null 2>&1 || true");
    release.awaitNothingLeft();
  }

  @Test
  void aScriptRunsOnceOnTwoPodsAsItWouldOnMetal() throws IOException {
    String id =
        submit(
            "-N2 --mem=300M --container-image=localhost/mpi:1 -D /shared -o metal.out",
            """
        echo "$(id -un) in $PWD on $(hostname)"
        touch "$HOME/mine" && echo "$HOME is writable"
        nc -z k2 1 2>&1 | grep -c 'bad address'
        grep -c ' k2 ' /etc/hosts
        srun hostname | sort
        srun all-reduce | sort
        trap 'echo heard USR1' USR1
        srun sh -c 'trap "echo state >/shared/checkpoint$SLURM_PROCID; exit" TERM; echo up; while :; do sleep 1; done' &
        while :; do wait; done
        """);
    assertThat(awaitOutput(id, "up\nup\n"))
        .startsWith(
            "admin in /shared on k1\n/home/admin is writable\n0\n1\nk1\nk2\n0 of 2: 3\n1 of 2: 3\n");
    release.shell("scancel -b -s USR1 " + id);
    awaitOutput(id, "heard USR1");

    release.kill("nodes");
    release.start("nodes");
    await()
        .ignoreExceptions()
        .until(() -> release.shell("sstat -nP -o NTasks -j " + id + ".2").equals("2"));
    release.shell("scancel " + id);
    assertThat(end(id).getState()).isEqualTo(JOB_STATE_CANCELLED);
    assertThat(List.of(shared.resolve("checkpoint0"), shared.resolve("checkpoint1")))
        .allMatch(Files::exists);
    assertThat(shared.resolve("metal.out")).content().contains("1 of 2: 3", "CANCELLED");
    release.awaitNothingLeft();
    assertThat(
            release.shell("allot logs " + id + "; seff " + id + "; sacct -nP -o JobName -j " + id))
        .contains("1 of 2: 3", "CANCELLED AT", "Memory Utilized", "all-reduce");
  }

  @Test
  void anImageWithoutACLibraryHasTheCommandsAndAMemoryKillIsOutOfMemory() throws IOException {
    String fine =
        submit(
            "-w k1 -D /not/there",
            "echo $FROM_IMAGE; pwd; squeue -h -j $SLURM_JOB_ID -o %T; exit 3");
    String hungry = submit("-w k2 --mem=64M", "echo before; tail /dev/zero");
    String bare = submit("-w k2 -p bare", "tail /dev/zero");
    assertThat(end(fine).getExitCode()).as(admin.job(fine).getMessage()).isEqualTo(3);
    assertThat(output(fine))
        .isEqualTo(
            "allot: this pod has no folder /not/there, so the job runs in /home/admin\nyes\n/home/admin\nRUNNING\n");
    assertThat(Stream.of(hungry, bare))
        .map(id -> end(id).getState())
        .containsOnly(JOB_STATE_OUT_OF_MEMORY);
    assertThat(output(hungry)).startsWith("before\n");
  }

  @Test
  void barePodsResolveTheirPeersWriteToTheirHomesAndCheckpointOnTerm() throws IOException {
    String id =
        submit(
            "-p bare -N2",
            """
        touch here "$HOME/mine" || exit 4
        for peer in $(echo $ALLOT_PEERS | tr , ' '); do nc -z $peer 1 2>&1 | grep 'bad address' && exit 5; done
        sh -c 'trap "sleep 2; echo state >/shared/bare$ALLOT_RANK; exit" TERM; touch /shared/up$ALLOT_RANK; while :; do sleep 1; done'
        """);
    await()
        .until(
            () ->
                admin.job(id).hasEndTime()
                    || (Files.exists(shared.resolve("up0"))
                        && Files.exists(shared.resolve("up1"))));
    assertThat(admin.job(id).getState())
        .as(admin.job(id).getMessage())
        .isEqualTo(JOB_STATE_RUNNING);
    release.shell("scancel " + id);
    assertThat(end(id).getState()).isEqualTo(JOB_STATE_CANCELLED);
    assertThat(List.of(shared.resolve("bare0"), shared.resolve("bare1"))).allMatch(Files::exists);
  }

  @Test
  void anEvictionIsNoResultAndNeitherIsAnImageThatIsNotThere() throws IOException {
    String evicted =
        submit(
            "-w k1 --no-requeue",
            "trap 'touch /shared/evicted; exit 0' TERM; echo up; sleep 3000 & wait");
    String missing = submit("-w k2 --container-image=registry.invalid/none:1", "true");
    awaitOutput(evicted, "up");
    server
        .client
        .pods()
        .inNamespace(Kubelet.NAMESPACE)
        .withName("allot-" + evicted + "-1-0")
        .evict();
    assertThat(end(evicted).getState()).isEqualTo(JOB_STATE_NODE_FAIL);
    assertThat(admin.job(evicted).getMessage()).contains("was evicted");
    assertThat(shared.resolve("evicted")).exists();
    assertThat(end(missing).getState()).isEqualTo(JOB_STATE_FAILED);
    assertThat(admin.job(missing).getMessage()).contains("cannot be pulled on k2");
  }

  @Test
  void aPodThatIsDeletedWhileTheWatchIsBrokenEndsItsJob() throws IOException {
    String id = submit("-p bare --no-requeue", FOR_EVER);
    awaitOutput(id, "up");
    // Only Allot's services run under this uid.
    server.shell(
        "nft 'table ip cut { chain out { type filter hook output priority 0; meta skuid 10001 tcp dport 6443 reject with tcp reset; }; }'");
    try {
      server.restart();
      server.shell("kubectl delete pod --force -n allot-jobs allot-" + id + "-1-0");
      server.restart();
      assertThat(admin.job(id).getState()).isEqualTo(JOB_STATE_RUNNING);
    } finally {
      server.shell("nft delete table ip cut");
    }
    assertThat(end(id).getState()).isEqualTo(JOB_STATE_NODE_FAIL);
    assertThat(admin.job(id).getMessage()).contains("was deleted");
    await().until(() -> !admin.call("GET", "diagnosis", "").contains("The API server"));
  }

  private String submit(String options, String body) {
    return admin.submit(
        SubmitJobRequest.newBuilder()
            .setScript("#!/bin/sh\n#SBATCH -t 20 " + options + "\n" + body + "\n"));
  }

  private Job end(String id) {
    return await()
        .atMost(Guests.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .until(() -> admin.job(id), Job::hasEndTime);
  }

  private String output(String id) {
    try {
      return admin.http("GET", "/v1/jobs/" + id + "/output", "").body();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private String awaitOutput(String id, String text) {
    await()
        .atMost(Guests.PATIENCE)
        .pollInterval(Duration.ofSeconds(2))
        .until(() -> admin.job(id).hasEndTime() || output(id).contains(text));
    String output = output(id);
    assertThat(output).as(admin.job(id).getMessage()).contains(text);
    return output;
  }
}
