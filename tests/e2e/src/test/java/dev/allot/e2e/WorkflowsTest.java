package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Workflow engines, unmodified. They mostly wait between polls, so all run at once. */
@Tag("workflows")
class WorkflowsTest {
  private static final Path SOURCES =
      Product.ROOT.resolve("tests/e2e/src/test/resources/workflows");
  private static final Map<String, String> COMMANDS =
      Map.of(
          "submitit",
          "python submitit_squares.py",
          "dask",
          "python dask_sum.py",
          "parsl",
          "python parsl_sum.py",
          "executorlib",
          "PATH=${WORKFLOWS:+$WORKFLOWS/bin:}$PATH sbatch -W -p gpu -n 2 --gpus=2 -o out --wrap 'python3 executorlib_gpus.py'; cat out",
          "snakemake",
          "snakemake --slurm --jobs 2 --default-resources runtime=5 mem_mb=1000 && cat total.txt");
  private static final Map<String, Child> RUNS = new HashMap<>();
  private static Up up;

  @BeforeAll
  static void start() throws Exception {
    Path site =
        Files.writeString(
            Scratch.folder("workflows-site").resolve("slurm.conf"),
            """
 GresTypes=gpu
 NodeName=n[1-4] CPUs=2 RealMemory=16000
 NodeName=g1 CPUs=2 RealMemory=16000 Gres=gpu:a100:2
 PartitionName=batch Nodes=n[1-4] Default=YES
 PartitionName=gpu Nodes=g1
 """);
    up =
        new Up(
            Product.HOME.resolve("allot"),
            Scratch.folder("workflows"),
            "--slurm-conf=" + site,
            "--database-url=" + TestDatabases.create());
    for (Map.Entry<String, String> engine : COMMANDS.entrySet()) {
      // The Python with the libraries comes first only here, since Snakemake has its own.
      String script =
          ". \"$0\"; cp \"$1\"/* .; PATH=$PATH${WORKFLOWS:+:$WORKFLOWS/bin}; python() { \"${WORKFLOWS:+$WORKFLOWS/bin/}python3\" \"$@\"; }; "
              + engine.getValue();
      RUNS.put(
          engine.getKey(),
          new Child(
              Scratch.folder(engine.getKey()),
              Map.of("USER", Product.USER),
              List.of("sh", "-ec", script, up.env.toString(), SOURCES.toString())));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    RUNS.values().forEach(Child::kill);
    up.shell(up.env.getParent(), "scancel --me");
    Waiting.await().until(() -> up.shell(up.env.getParent(), "squeue -h").isEmpty());
    up.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "dask; 285",
        "executorlib; ['0', '1']",
        "parsl; 100",
        "snakemake; 25",
        "submitit; [4, 9, 16] 1"
      })
  void runsToTheRightResult(String engine, String result) throws IOException {
    Child run = RUNS.get(engine);
    assertThat(run.awaitExit(Duration.ofMinutes(5))).as(run.output()).isZero();
    assertThat(run.output()).contains("result " + result);
  }
}
