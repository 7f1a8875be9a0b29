package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Needs Debian's MPICH and Open MPI 4, and from conda-forge Open MPI 5 in $OPENMPI5 and Apptainer.
 */
@Tag("tools")
public class MpiTest {
  public static final String PROGRAM =
      """
      #include <mpi.h>
      #include <stdio.h>

      int main(int count, char **words) {
        int rank, size, sum;
        MPI_Init(&count, &words);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        int own = rank + 1;
        MPI_Allreduce(&own, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        printf("%d of %d: %d\\n", rank, size, sum);
        return MPI_Finalize();
      }
      """;

  /** Both nodes are this host, with fewer cores than ranks, and may be run by root. */
  private static final String SETTINGS =
      """
      #!/bin/sh
      export OMPI_MCA_hwloc_base_binding_policy=none
      export OMPI_MCA_mpi_yield_when_idle=1 UCX_TLS=self,sm
      export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      """;

  @TempDir static Path work;
  private static Up cluster;

  @Test
  void pmixsInterfaceIsAsTheSupervisorDeclaresIt() throws IOException {
    assertThat(
            cluster.shell(
                work,
                "cc -fsyntax-only -Werror -isystem /usr/lib/*/pmix2/include -iquote %1$s/agent/src/main/c %1$s/tests/e2e/src/test/c/pmix_interface.c && echo same"
                    .formatted(Product.ROOT)))
        .contains("same");
  }

  @BeforeAll
  static void startTwoNodesAndCompile() throws IOException, SQLException {
    cluster =
        new Up(
            Product.HOME.resolve("allot"),
            Scratch.folder("mpi"),
            "--nodes=2",
            "--cpus=2",
            "--database-url=" + TestDatabases.create());
    Files.writeString(work.resolve("sum.c"), PROGRAM);
    cluster.shell(
        work,
        """
 mpicc.mpich -o mpich sum.c; mpicc.openmpi -o openmpi sum.c; cp openmpi other
 cc -o openmpi5 sum.c -I"$0/include" -L"$0/lib" -Wl,-rpath,"$0/lib" -lmpi
 mkdir -p image/etc image/tmp image/var/tmp image/dev image/proc image/sys image/opt; cp mpich image/opt/sum
 cp -L --parents /bin/sh /bin/cat /etc/passwd /etc/group $(ldd mpich /bin/sh /bin/cat | grep -o '/[^ :]*lib[^ :]*' | sort -u) image
 echo inside >image/opt/marker
 apptainer -q build image.sif image
 """
            .replace("$0", System.getenv("OPENMPI5")));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "srun ./mpich",
        "srun -m cyclic ./mpich",
        "srun ./openmpi",
        "srun --mpi=pmi2 ./openmpi",
        "srun ./openmpi5",
        "srun --mpi=pmix -m cyclic ./openmpi5",
        "OMPI_MCA_pmix_base_collect_data=0 OMPI_MCA_pmix_base_async_modex=1 srun ./openmpi5",
        "srun -n1 ./openmpi : -n3 ./other",
        "unset UCX_TLS; APPTAINER_USERNS=1 srun --container-image=./image.sif /opt/sum",
        "mpiexec.mpich -localhost 127.0.0.1 ./mpich",
        "mpirun.openmpi ./openmpi"
      })
  void fourRanksOnTwoNodesAgreeOnASum(String launch) throws IOException {
    Files.writeString(work.resolve("job.sh"), SETTINGS + launch + "\n");

    String output =
        cluster.shell(
            work,
            "sbatch -Q -W -t 1 -N 2 --ntasks-per-node=2 -o out -e errors job.sh || { echo failed; cat errors; }; cat out");

    assertThat(output.lines())
        .containsExactlyInAnyOrder("0 of 4: 10", "1 of 4: 10", "2 of 4: 10", "3 of 4: 10");
  }

  @ParameterizedTest
  @ValueSource(strings = {"./mpich : ./mpich", "./openmpi : ./other", "--het-group=0,1 ./openmpi5"})
  void theComponentsOfAJobAreOneWorld(String launch) throws IOException {
    Files.writeString(work.resolve("job.sh"), SETTINGS + "srun " + launch + "\n");

    assertThat(
            cluster
                .shell(
                    work,
                    "sbatch -Q -W -t 1 -o out -e errors -n 1 : -n 2 job.sh || cat errors; cat out")
                .lines())
        .containsExactlyInAnyOrder("0 of 3: 6", "1 of 3: 6", "2 of 3: 6");
  }

  /**
   * Apptainer run by root needs a user namespace where root lacks some capability, as in a
   * container.
   */
  @Test
  void shortTasksShareANodeInAnImage() throws IOException {
    assertThat(
            cluster
                .shell(
                    work,
                    "APPTAINER_USERNS=1 srun -Q -N1 -n4 -O --container-image=./image cat /opt/marker")
                .lines())
        .containsExactly("inside", "inside", "inside", "inside");
  }

  @Test
  void aScriptInAnImageStartsItsStepsInThatImage() throws IOException {
    assertThat(
            cluster
                .shell(
                    work,
                    "APPTAINER_USERNS=1 sbatch -Q -W -N 2 -o out --container-image=./image.sif --wrap 'cat /opt/marker; srun cat /opt/marker' || echo failed; cat out")
                .lines())
        .containsExactly("inside", "inside", "inside");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpich", "openmpi5"})
  void aRankThatFailsBeforeMpiInitEndsTheStep(String program) throws IOException {
    String output =
        cluster.shell(
            work,
            "UCX_TLS=self,sm srun -Q -n 2 sh -c '[ $SLURM_PROCID = 0 ] || exit 3; exec ./"
                + program
                + "' || echo status $?");

    assertThat(output).contains("task 1 has exited while others wait for it").endsWith("status 3");
  }
}
