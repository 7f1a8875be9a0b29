package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Up;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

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

  private String inJob(String commands) throws IOException {
    Files.writeString(work.resolve("job.sh"), "#!/bin/sh -e\n" + commands + "\n");
    return cluster.shell(
        work, "sbatch -Q -W -N 2 --mem=300M -o out job.sh || echo failed; cat out");
  }
}
