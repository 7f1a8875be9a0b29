package dev.allot.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.ActivityServiceGrpc;
import dev.allot.api.v1.GetActivityRequest;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Up;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Looking into a running job, and what its steps cost it. */
@OnSharedCluster
class LiveStepsTest {
  private static final String AWAIT =
      "await() { until eval \"$1\"; do sleep 0.05; done >/dev/null 2>&1; }\n";

  private final Up cluster = Up.shared();
  @TempDir Path work;

  @Test
  void aRunningStepIsListedMeasuredEnteredAndCancelled() throws IOException {
    String output =
        shell(
            """
        id=$(sbatch --parsable -N 2 -o out --wrap 'srun -J busy sh -c "touch up.\\$SLURM_PROCID; exec sleep 999" 2>errors; echo status $?')
        await '[ -e up.0 -a -e up.1 ] && squeue -hs -j $id | grep busy'
        { squeue -hs -j $id -o '%i %j %A'; sacct -nP -j $id.0 -o JobID,State,End; sstat -nP -j $id -o JobID,NTasks; } | sed "s/^$id/J/"
        allot top $id | grep -c '^0  *busy'
        srun --jobid=$id --overlap -N1 -n1 printenv SLURM_STEP_ID
        scancel $id.0; allot wait $id >/dev/null; cat out; grep -c "STEP $id.0 ON .* CANCELLED AT" errors
        sacct -nP -j $id.0 -o State,ExitCode
        """);

    assertThat(output.lines())
        .containsExactly(
            "J.0 busy 2",
            "J.batch batch 1",
            "J.0|RUNNING|Unknown",
            "J.0|2",
            "2",
            "1",
            "status 137",
            "1",
            "CANCELLED|0:9");
  }

  @Test
  void aScriptsComponentsRunTogetherAndEndWithIt() throws IOException {
    String output =
        shell(
            """
        printf '#!/bin/sh\\r\\n#SBATCH -n1 -w n1 -o out -J parts\\r\\n#SBATCH hetjob\\r\\n#SBATCH -n1 -w n2\\r\\n' >job.sh
        echo 'srun -l printenv SLURMD_NODENAME : printenv SLURMD_NODENAME | sort; srun --het-group=1 printenv SLURM_NTASKS' >>job.sh
        id=$(sbatch --parsable -W job.sh); allot wait $((id + 1)) >/dev/null; cat out
        sacct -nPX -j $id -o JobID,JobName,State,NodeList | sed "s/^$id/J/"
        id=$(sbatch --parsable -H job.sh); scontrol update JobId=$id TimeLimit=7; scontrol update JobId=$id+1 Name=second
        squeue -h -j $id -o '%j %l' -S i; allot why $id+1 >/dev/null && scancel $id
        sbatch -a 1-2 job.sh 2>&1 | grep -c 'cannot go with an array'
        """);

    assertThat(output.lines())
        .containsExactly(
            "0: n1",
            "1: n2",
            "1",
            "J+0|parts|COMPLETED|n1",
            "J+1|parts|COMPLETED|n2",
            "parts 7:00",
            "second 7:00",
            "1");
  }

  @Test
  void aCallThatHangsUpAtThePmixPortLeavesTheStepAlone() throws IOException {
    assertThat(
            shell(
                    """
    { await '[ -s said ]'; echo; } | srun -Q bash -c 'kill -STOP $PPID; : </dev/tcp/127.0.0.1/${PMIX_SERVER_URI4##*:}; kill -CONT $PPID; echo called; read; wc -w </proc/$PPID/task/$PPID/children' >said
    cat said
    """)
                .lines())
        .containsExactly("called", "1");
  }

  @Test
  void aStepInAJobRunsItsPrologAndEpilogsOrSaysWhyNot() throws IOException {
    assertThat(
            shell(
                    """
    sbatch -Q -W -o out --wrap 'srun --prolog=/bin/echo --epilog=/bin/echo --task-epilog=./missing echo task'; cat out
    """)
                .lines())
        .hasSize(4)
        .contains("task")
        .anyMatch(line -> line.contains("--task-epilog: ./missing"));
  }

  @Test
  void whatWasSampledIsKeptWithTheEndedJobAndIsItsOwnersAlone() throws IOException {
    String id =
        shell(
            """
        id=$(sbatch --parsable --wrap 'until [ -e go ]; do sleep 0.05; done')
        await 'allot top $id | grep PEAK'; touch go; allot wait $id >/dev/null; echo $id
        """);

    assertThat(
            cluster
                .admin
                .stub(ActivityServiceGrpc::newBlockingStub)
                .getActivity(GetActivityRequest.newBuilder().setId(id).build())
                .getNodes(0)
                .getSeriesList())
        .isNotEmpty()
        .allMatch(point -> point.getMemoryBytes() > 0);
    assertThat(shell("allot top " + id)).contains("is COMPLETED", "SINCE START");
    assertThatThrownBy(
            () ->
                cluster
                    .admin
                    .as("stranger", Role.ROLE_USER)
                    .stub(ActivityServiceGrpc::newBlockingStub)
                    .getActivity(GetActivityRequest.newBuilder().setId(id).build()))
        .hasMessageStartingWith("PERMISSION_DENIED");
  }

  @Test
  void manyWaitingSrunsFitIntoASmallJob() throws IOException {
    Files.writeString(
        work.resolve("job.sh"),
        "#!/bin/sh\n"
            + AWAIT
            + """
        for step in $(seq 40); do srun -Q --exact -n1 sh -c 'touch up; until [ -e go ]; do sleep 0.05; done; echo done' & pids="$pids $!"; done
        await '[ -e up ]'
        for pid in $pids; do awk '/^VmHWM/ { print ($2 <= 3072 ? "small" : $2) }' /proc/$pid/status; done | sort -u
        touch go; wait
        """);

    assertThat(shell("sbatch -Q -W --mem=30M -o out job.sh || echo failed; uniq -c out | xargs"))
        .isEqualTo("1 small 40 done");
  }

  @Test
  void aJobsStepsAreAllKeptWithWhatEachUsed() throws IOException {
    assertThat(
            shell(
                    """
        id=$(sbatch --parsable -W -o out --wrap 'srun sh -c "head -c 30000000 /dev/zero | tail -c 30000000 | cksum"; srun true')
        sacct -nP -j $id.0,$id.1 -o MaxRSS --units=M | cut -d. -f1 | tr -d M | awk '{ print ($1 >= 28 ? "large" : "small") }'
        """)
                .lines())
        .containsExactly("large", "small");
  }

  @Test
  @Tag("tools")
  void sattachShowsRecentOutputGivesInputAndGetsTheStatus() throws IOException {
    assertThat(
            shell(
                    """
        mkfifo quiet
        id=$(sbatch --parsable -o out --wrap 'srun sh -c "echo before; read word; echo heard \\$word; exit 4" 0<>quiet 2>/dev/null')
        await 'grep before out'
        echo hello | sattach -l $id.0 || echo status $?
        """)
                .lines())
        .containsExactly("0: before", "0: heard hello", "status 4");
  }

  @Test
  @Tag("tools")
  void sbcastGivesEachNodeAWholeCopy() throws IOException {
    assertThat(
            shell(
                """
        head -c 3000000 /dev/urandom >data
        sbatch -Q -W -N 2 -o out --wrap 'sbcast data $TMPDIR/copy && srun cmp data $TMPDIR/copy && echo same; sbcast data $TMPDIR/copy; sbcast data /no/such/folder/copy' || true; cat out
        """))
        .startsWith("same")
        .contains("File exists", "No such file or directory");
  }

  @Test
  @Tag("tools")
  void sallocRunsItsCommandOnTheNodeOrLeavesTheJob() throws IOException {
    assertThat(
            shell(
                    """
        salloc -Q -N 2 --on-node sh -c 'echo $SLURM_NODEID $SLURM_NNODES; srun echo task'
        id=$(salloc --no-shell 2>&1 | sed -n 's/.*Granted job allocation //p')
        srun --jobid=$id echo later; scancel $id
        """)
                .lines())
        .containsExactly("0 2", "task", "task", "later");
  }

  @Test
  @Tag("tools")
  void oneCtrlCShowsTheTasksAndAStepEndsAtItsOwnLimit() throws IOException {
    assertThat(
            shell(
                    """
        env --default-signal=INT srun -Q sh -c 'touch up; until [ -e go ]; do sleep 0.05; done; echo finished' 2>said &
        await '[ -e up ]'; kill -INT $!; await 'grep "task 0: running" said'; touch go; wait $!
        id=$(sbatch --parsable -o out --wrap 'srun -t 1 sleep 999 2>errors; echo status $?'); allot wait $id >/dev/null
        cat out; grep -c 'DUE TO TIME LIMIT' errors; sacct -nP -j $id.0 -o State
        """)
                .lines())
        .containsExactly("finished", "status 143", "1", "TIMEOUT");
  }

  /** The display is a server that answers a line in capitals. */
  @Test
  @Tag("tools")
  void aTasksWindowsReachTheCallersDisplayWithItsCookie() throws Exception {
    try (ServerSocket display = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      Thread.startVirtualThread(
          () -> {
            try (Socket client = display.accept()) {
              client
                  .getOutputStream()
                  .write(
                      new String(client.getInputStream().readNBytes(6), UTF_8)
                          .toUpperCase(Locale.ROOT)
                          .getBytes(UTF_8));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });

      assertThat(
              shell(
                      """
          export DISPLAY=127.0.0.1:NUMBER XAUTHORITY=$PWD/cookies
          touch cookies; xauth add $DISPLAY . 00112233445566778899aabbccddeeff
          salloc -Q --x11 srun bash -c 'n=${DISPLAY#*:}; exec 3<>/dev/tcp/127.0.0.1/$((6000 + ${n%.*})); echo hello >&3; cat <&3; xauth list | grep -o "[0-9a-f]*$"'
          """
                          .replace("NUMBER", Integer.toString(display.getLocalPort() - 6000)))
                  .lines())
          .containsExactly("HELLO", "00112233445566778899aabbccddeeff");
    }
  }

  private String shell(String commands) throws IOException {
    return cluster.shell(work, AWAIT + commands);
  }
}
