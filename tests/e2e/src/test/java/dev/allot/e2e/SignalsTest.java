package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Up;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("tools")
@OnSharedCluster
class SignalsTest {
  private final Up cluster = Up.shared();
  @TempDir Path work;

  @Test
  void theSignalBeforeTheLimitReachesTheTasksOnEveryNodeAndNotTheScript() throws IOException {
    Files.writeString(
        work.resolve("job.sh"),
        """
        #!/bin/sh
        #SBATCH -N 2 -t 120 --signal=USR2@3600 -o out
        srun sh -c 'trap "echo warned; exit 0" USR2; echo >up.$SLURM_PROCID; while :; do sleep 0.05; done 2>/dev/null'
        echo spared
        """);

    String output =
        cluster.shell(
            work,
            """
            id=$(sbatch --parsable job.sh)
            until [ -s up.0 ] && [ -s up.1 ]; do sleep 0.05; done
            allot update $id --time 60 >/dev/null; allot wait $id >/dev/null; cat out
            """);

    assertThat(output.lines()).containsExactly("warned", "warned", "spared");
  }

  @Test
  void anAdministratorSuspendsAndResumesAJob() throws Exception {
    String output =
        cluster.shell(
            work,
            """
            id=$(sbatch --parsable --wrap 'echo $$ >pid; until [ -e go ]; do sleep 0.05; done')
            until [ -s pid ] && allot suspend $id >/dev/null 2>&1; do sleep 0.05; done
            until grep -q stopped /proc/$(cat pid)/status; do sleep 0.05; done
            touch go; squeue -h -j $id -o '%T %r'
            allot suspend --resume $id >/dev/null; allot wait $id >/dev/null; echo $?
            """);

    assertThat(output.lines()).containsExactly("SUSPENDED Suspended", "0");
  }

  @Test
  void theOutputSaysWhenAJobIsRequeuedAndWhenItIsCancelled() throws IOException {
    String output =
        cluster.shell(
            work,
            """
            id=$(sbatch --parsable -o out --wrap 'echo >up$SLURM_RESTART_COUNT; exec sleep 999')
            until [ -s up ]; do sleep 0.05; done; scontrol requeue $id
            until [ -s up1 ]; do sleep 0.05; done; scancel $id
            allot wait $id >/dev/null 2>&1 || sed -E "s/JOB $id ON n[0-9]+ (CANCELLED AT) [-0-9T:]+/\\1/" out
            """);

    assertThat(output.lines())
        .containsExactly(
            "slurmstepd: error: *** CANCELLED AT DUE TO JOB REQUEUE ***",
            "slurmstepd: error: *** CANCELLED AT ***");
  }
}
