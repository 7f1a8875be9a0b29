package dev.allot.e2e.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Job;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Up;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** sbatch, srun and salloc against a real cluster. */
@Tag("clusters")
@OnSharedCluster
class SubmittingTest {
  private final Up cluster = Up.shared();
  @TempDir Path work;

  @Test
  void aReplyThatIsLostAfterTheCommitStillGivesOneJob() throws Exception {
    URI scheduler = URI.create(cluster.shell(work, "echo $ALLOT_URL"));
    AtomicInteger replies = new AtomicInteger();
    try (ServerSocket relay =
        new ServerSocket(0, 0, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      Thread.startVirtualThread(() -> relay(relay, scheduler, replies));
      String output =
          cluster.shell(
              work,
              """
          ALLOT_URL=http://127.0.0.1:%d sbatch --parsable -H -J lost-reply --wrap true 2>/dev/null
          squeue -h -n lost-reply -o %%i; scancel -n lost-reply
          """
                  .formatted(relay.getLocalPort()));
      assertThat(replies).hasValueGreaterThan(2);
      assertThat(output.lines()).hasSize(2).containsOnly(output.lines().findFirst().orElseThrow());
    }
  }

  /** Hangs up in place of the first two replies, since the JDK itself repeats a call once. */
  private static void relay(ServerSocket relay, URI scheduler, AtomicInteger replies) {
    while (!relay.isClosed()) {
      try (Socket client = relay.accept();
          Socket server = new Socket(scheduler.getHost(), scheduler.getPort())) {
        Thread.startVirtualThread(() -> forward(client, server));
        int first = server.getInputStream().read();
        if (first >= 0 && replies.incrementAndGet() > 2) {
          client.getOutputStream().write(first);
          server.getInputStream().transferTo(client.getOutputStream());
        }
      } catch (IOException _) {
        // One side has gone, and the next call gets a new connection.
      }
    }
  }

  private static void forward(Socket from, Socket to) {
    try (to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException _) {
      // The relay has hung up.
    }
  }

  @Test
  void aPbsScriptFromWindowsRunsWithItsVariablesAndItsInput() throws IOException {
    Files.writeString(
        work.resolve("job.pbs"),
        "\uFEFF"
            + """
        #!/bin/sh
        #PBS -N old -l nodes=2:ppn=1,walltime=2:00 -j oe -o out
        cd $PBS_O_WORKDIR
        echo $PBS_JOBNAME $PBS_NP $(sort -u $PBS_NODEFILE | wc -l) $(cat)
        """
                .replace("\n", "\r\n"));
    String id = cluster.shell(work, "echo typed >in; sbatch --parsable -W -i in job.pbs");
    assertThat(work.resolve("out")).hasContent("old 2 2 typed");
    Job job = cluster.admin.awaitEnd(id);
    assertThat(List.of(job.getCommand(), job.getSubmitLine(), job.getStdinPath()))
        .containsExactly(work + "/job.pbs", "sbatch --parsable -W -i in job.pbs", "in");
  }

  @Test
  void filesAreNamedAsSlurmNamesThem() throws IOException {
    String output =
        cluster.shell(
            work,
            """
        mkdir pat
        sbatch -Q -W -J nm -a 7 -o 'pat/%x_%a_%t_%n_%s_%3a_%%_%q.out' --wrap true
        id=$(sbatch --parsable -W -o 'pat/z%A_%a.out' --wrap 'srun -n1 -o pat/step_%J_%s_%t true')
        ls pat | sed "s/\\([_z]\\)$id/\\1ID/"
        """);
    assertThat(output.lines())
        .containsExactly("nm_7_0_0_batch_007_%_%q.out", "step_ID.0_0_0", "zID_4294967294.out");
  }

  @Test
  void srunGivesUpAtOnceIfAskedAndOvercommitsIfAsked() throws IOException {
    String output =
        cluster.shell(
            work,
            """
        srun --immediate -H -J impatient true 2>errors || echo "status $?"
        tail -n 1 errors; squeue -h -n impatient
        srun -Q --immediate=60 -O -N 1 -n 3 sh -c 'echo $SLURM_CPUS_ON_NODE'
        sbatch -Q -W -O -N 1 -n 2 -o out --wrap 'srun echo task'; cat out
        """);
    assertThat(output.lines())
        .containsExactly(
            "status 1",
            "srun: error: Unable to allocate resources: Immediate execution impossible, insufficient priority",
            "1",
            "1",
            "1",
            "task",
            "task");
  }

  @Test
  void srunAndSallocAnswerAsSlurmDoes() throws IOException {
    String output =
        cluster.shell(
            work,
            """
        say() { "$@" >said 2>&1 && echo "status 0" || echo "status $?"; sed -E 's/(job|allocation) [0-9]+/\\1 N/' said; }
        say srun -Q -l -O -N 1 -n 11 sh -c '[ $SLURM_PROCID != 9 ] || printf partial'
        say srun --begin=now+2 sh -c 'kill -TERM $$'
        say srun -Q nosuchprogram
        say srun -c 9999 true
        say salloc --begin=now+2 -n 2 srun -n 4000 true
        say salloc -Q -N 1 srun -N 2 true
        say sbatch -Q --wait --wrap 'exit 5'
        """);
    assertThat(output)
        .containsSubsequence(
            "status 0\n 9: partial",
            "status 143\nsrun: job N queued and waiting for resources\nsrun: job N has been allocated resources\n",
            ": task 0: Terminated",
            "status 2",
            "nosuchprogram: No such file or directory",
            "status 1\nsrun: error: CPU count per node can not be satisfied",
            "srun: error: Unable to allocate resources: Requested node configuration is not available",
            "status 1\nsalloc: Pending job allocation N\n",
            "salloc: Granted job allocation N",
            "Unable to create step for job N: More processors requested than permitted",
            "salloc: Relinquishing job allocation N",
            "status 1\nsrun: error: Only allocated 1 nodes asked for 2",
            "status 5");
  }
}
