package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Up;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnSharedCluster
class StepsTest {
  private final Up cluster = Up.shared();
  @TempDir Path work;

  @Test
  void aScriptRunsStepsOnAllItsNodes() throws IOException {
    String output =
        inJob(
            """
            echo in | srun -l sh -c 'cat; printf $SLURM_STEP_ID.$SLURM_NODEID' | sort
            srun -o part-%t sh -c 'echo $SLURM_PROCID; exit $SLURM_PROCID' 2>errors || echo "status $?"
            cat part-0 part-1; cut -d: -f4- errors
            ALLOT_STEP_CREDENTIAL=${ALLOT_STEP_CREDENTIAL}x srun true || true
            """);

    assertThat(output.lines())
        .containsExactly(
            "0: 0.0",
            "0: in",
            "1: 0.1",
            "1: in",
            "status 1",
            "0",
            "1",
            " task 1: Exited with exit code 1",
            "srun: error: the credential is not this job's; run srun from within the job");
  }

  @Test
  void limitsBytesAndOneTmpdirGoFromTheSubmitterToTasksOnEveryNode() throws IOException {
    Files.writeString(
        work.resolve("job.sh"),
        """
        #!/bin/sh -e
        ulimit -Sn 222; mkdir "$1"; cd "$1"
        srun -o "$RAW.out" sh -c 'touch "$0" "$RAW"; echo $(ulimit -Sn) $(ulimit -Ss) $TMPDIR' "$2"
        sort -u "$RAW.out" | sed "s,$SLURM_TMPDIR,scratch,"
        """);

    String output =
        cluster.shell(
            work,
            """
            ulimit -Ss 4444
            RAW=$(printf 'v\\351') sbatch -Q -W -N 2 -o out job.sh "$(printf 'd\\351')" "$(printf 'r\\350')" || echo failed
            cat out; LC_ALL=C ls -b d*/*
            """);

    assertThat(output.lines())
        .containsExactly("222 4444 scratch", "d\\351/r\\350", "d\\351/v\\351", "d\\351/v\\351.out");
  }

  @Test
  void scancelSignalsTheStepsAndNotTheScript() throws IOException {
    String output =
        inJob(
            """
            srun sh -c 'trap "echo saved; exit 0" USR1; echo >up.$SLURM_PROCID; sleep 999 & wait' &
            until [ -s up.0 ] && [ -s up.1 ]; do sleep 0.05; done
            scancel -s USR1 $SLURM_JOB_ID; wait; echo went on
            """);

    assertThat(output.lines()).containsExactly("saved", "saved", "went on");
  }

  @Test
  @Tag("tools")
  void aTaskThatIsKilledForMemoryOnAnotherNodeIsToldOfAndEndsTheJobSo() throws IOException {
    String output =
        inJob(
            """
            echo $SLURM_JOB_ID >id
            srun sh -c '[ $SLURM_PROCID = 0 ] || { ulimit -v 3000000; exec tail /dev/zero; }' || echo "status $?"
            """);

    assertThat(output)
        .containsOnlyOnce("Detected 1 oom_kill event")
        .contains(".0. Some of", "status 137");
    assertThat(cluster.shell(work, "sacct -nXP -o state -j $(cat id)")).isEqualTo("OUT_OF_MEMORY");
  }

  @Test
  @Tag("tools")
  void sallocsCommandHasItsCallersLimitsAndBytes() throws IOException {
    String output =
        cluster.shell(
            work,
            """
            ulimit -Sn 333
            RAW=$(printf '\\351') salloc -Q srun sh -c 'ulimit -Sn; printf %s "$0$RAW" | od -An -to1' "$(printf '\\350')"
            """);

    assertThat(output.lines()).containsExactly("333", " 350 351");
  }

  @Test
  void srunAloneGivesItsStatusToItsJob() throws IOException {
    String output =
        cluster.shell(
            work,
            """
            srun -Q -N 2 sh -c 'echo $SLURM_JOB_ID >id; exit 3' 2>/dev/null || echo "status $?"
            allot wait "$(cat id)" >/dev/null 2>&1 || true
            sacct -nXP -j "$(cat id)" -o state,exitcode
            """);

    assertThat(output.lines()).containsExactly("status 3", "FAILED|3:0");
  }

  @Test
  @Tag("tools")
  void tasksGetSignalsAndEndWithSrun() throws IOException {
    String output =
        inJob(
            """
            await() { until [ -s $1.0 ] && [ -s $1.1 ]; do sleep 0.05; done; }
            srun sh -c 'trap "echo caught; exit" USR1; echo >up.$SLURM_PROCID; sleep 999 & wait' &
            await up; kill -USR1 $!; wait $! || true
            srun sh -c 'trap "" TERM; setsid sleep 999 & echo $! >pid.$SLURM_PROCID; wait' &
            await pid; kill -KILL $!; wait $! 2>/dev/null || true
            while kill -0 $(cat pid.0) || kill -0 $(cat pid.1); do sleep 0.05; done 2>/dev/null
            srun -K sh -c '[ $SLURM_PROCID = 1 ] || sleep 999; exit 2' 2>/dev/null || echo "status $?"
            """);

    assertThat(output.lines().filter(line -> line.matches("caught|status.*")))
        .containsExactly("caught", "caught", "status 137");
  }

  @Test
  @Tag("tools")
  void stepsShareTheAllocationAndWaitForItsCpus() throws IOException {
    String output =
        inJob(
            """
            for step in a b; do
              srun -n 1 sh -c 'echo $SLURMD_NODENAME >$0; until [ -e go ]; do sleep 0.05; done' $step &
            done
            until [ -s a ] && [ -s b ]; do sleep 0.05; done
            srun -n 1 echo third 2>notes &
            until grep -q retrying notes; do sleep 0.05; done 2>/dev/null
            srun --overlap -n 1 echo overlapping
            touch go; wait; sort -u a b | wc -l
            """);

    assertThat(output.lines()).containsExactly("overlapping", "third", "2");
  }

  @Test
  @Tag("tools")
  void aGigabytePassesThroughAJobOfLittleMemory() throws IOException {
    assertThat(inJob("head -c 1000000000 /dev/zero | srun -n 1 cat | wc -c"))
        .isEqualTo("1000000000");
  }

  @Test
  @Tag("tools")
  void sallocLendsItsNodesToACommandAndATaskGetsATerminal() throws IOException {
    String output =
        cluster.shell(
            work,
            """
            salloc -Q -N 2 sh -c 'srun echo $SLURM_NNODES; exit 4' || echo "status $?"
            srun -Q --pty sh -c 'test -t 0 && stty size </dev/tty'
            """);

    assertThat(output.lines()).containsExactly("2", "2", "status 4", "24 80");
  }

  @Test
  void stepsAppearInSacct() throws IOException {
    String id =
        inJob(
            """
            srun -J first true
            srun -n 1 sh -c 'exit 3' 2>/dev/null || true
            srun -n 1 sh -c 'kill $$' 2>/dev/null || true
            echo $SLURM_JOB_ID
            """);

    String output =
        cluster.shell(
            work,
            """
            sacct -nP -j ID -o jobid,jobname,state,exitcode,nnodes,ntasks,derivedexitcode
            sacct -nP -j ID.1 -o jobid; sacct -nPX -j ID -o jobid
            """
                .replace("ID", id));

    assertThat(output.lines().map(line -> line.replaceFirst(id, "ID")))
        .containsExactly(
            "ID|job.sh|COMPLETED|0:0|2||3:0",
            "ID.batch|batch|COMPLETED|0:0|1|1|",
            "ID.0|first|COMPLETED|0:0|2|2|",
            "ID.1|sh|FAILED|3:0|1|1|",
            "ID.2|sh|CANCELLED|0:15|1|1|",
            "ID.1",
            "ID");
  }

  @Test
  @Tag("tools")
  void aSignalToTheJobReachesEachTaskOnce() throws IOException {
    String output =
        inJob(
            """
            trap : USR1
            srun bash -c 'trap "echo caught" USR1; trap exit USR2; (trap "" USR1; exec sleep 999) &
              echo >up.$SLURM_PROCID; while wait; [ $? != 0 ]; do :; done' >heard &
            srun=$!
            until [ -s up.0 ] && [ -s up.1 ]; do sleep 0.05; done
            (trap '' USR1; scancel --full -s USR1 $SLURM_JOB_ID; until [ $(wc -l <heard) -ge 2 ]; do sleep 0.05; done)
            kill -USR2 $srun; wait $srun || true; cat heard
            """);

    assertThat(output.lines().filter("caught"::equals)).hasSize(2);
  }

  private String inJob(String commands) throws IOException {
    Files.writeString(work.resolve("job.sh"), "#!/bin/sh -e\n" + commands + "\n");
    return cluster.shell(
        work, "sbatch -Q -W -N 2 --mem=300M -o out job.sh || echo failed; cat out");
  }

  @Test
  void aJobOnTwoNodesThatIsKilledByHandFailsAndDoesNotRunAgain() throws IOException {
    String id =
        cluster.shell(
            work,
            """
            id=$(sbatch --parsable -N 2 -t 2 --wrap 'echo start >>starts; sleep 100')
            until [ -s starts ]; do sleep 0.05; done
            allot signal -s KILL $id >/dev/null; echo $id
            """);

    Job job = cluster.admin.awaitEnd(id);
    assertThat(job.getSignal()).isEqualTo(9);
    assertThat(job.getAttempt()).isOne();
  }

  @Test
  void aTaskThatKillsItsGroupHurtsNothingElseAndSrunNamesALackOfMemory() throws IOException {
    String output =
        cluster.shell(
            work,
            """
            sbatch -Q -W -N 2 -t 2 -o out --wrap 'srun sh -c "kill -9 0" 2>/dev/null; SLURM_LABELIO=1 srun -N1 -n1 echo alive'
            cat out
            srun -Q --mem=100M sh -c '(ulimit -v 2000000; exec tail /dev/zero); true' || true
            srun --mail-type=BOGUS true || true
            """);

    assertThat(output).startsWith("0: alive").contains("ended as OUT_OF_MEMORY", "BOGUS");
  }

  @Test
  void atTheTimeLimitTasksOnEveryNodeGetOneTerm() throws Exception {
    Files.writeString(
        work.resolve("task"),
        "trap 'echo term' TERM; echo $SLURM_JOB_ID >up.$SLURM_PROCID; sleep 20 & wait $!; [ $? != 0 ] || echo late");

    String id =
        cluster.shell(
            work,
            """
            srun -Q -N 2 -t 2 sh task >out 2>/dev/null &
            until [ -s up.0 ] && [ -s up.1 ]; do sleep 0.05; done; cat up.0
            """);

    cluster.admin.call("PATCH", "jobs/" + id, "{'timeLimit': '1s'}");

    assertThat(cluster.admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_TIMEOUT);
    assertThat(Files.readAllLines(work.resolve("out"))).containsExactly("term", "term");
  }
}
