package dev.allot.slurm.submit.sbatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.slurm.Recorded;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizingTest {
  private static Sbatch.Submission submit(String options) {
    return Recorded.submit("#!/bin/sh\n", List.of(options.split(" ", -1)), Map.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --gres=gpu:2 --ntasks-per-gpu=3             | --gres=gpu:2 --ntasks-per-node=6
          -G 2 --ntasks-per-gpu=3                     | -G 2 -n 6
          -n 6 --ntasks-per-gpu=3                     | -G 2 -n 6
          -G 4 --gres=gpu:a100:2                      | -N 2 --gres=gpu:a100:2
          -G 4 --gpus-per-task=2                      | -n 2 --gpus-per-task=2
          --gpus-per-socket=2 --sockets-per-node=2    | --gres=gpu:4
          -N 2 -B 2:4                                 | -N 2 -n 16
          -n 4 --spread-job                           | -n 4 -N 1-4
          -N 2-4 --use-min-nodes                      | -N 2
          -F hosts                                    | -w n[1-2]
          -x ./hosts                                  | -x n[1-2]
          --workdir=sub --image=docker:ubuntu:24.04   | -D sub --container-image=ubuntu:24.04
          """)
  void someOptionsComeDownToOthers(String options, String same) {
    assertThat(
            submit(options).request().toBuilder().removeEnvironment("SLURM_NTASKS_PER_GPU").build())
        .isEqualTo(submit(same).request());
  }

  @ParameterizedTest
  @CsvSource({
    "--ntasks-per-gpu=2",
    "-G 3 --gres=gpu:2",
    "-G a100:2 --gres=gpu:v100:2",
    "-G 1 -c 2 --cpus-per-gpu=2",
    "--gres=shard:1"
  })
  void contradictionsAreRefusedAsBadGres(String options) {
    assertThatThrownBy(() -> submit(options))
        .isInstanceOfSatisfying(
            RefusalException.class,
            refusal -> assertThat(refusal.verdict()).isEqualTo(RejectionWords.GRES));
  }

  @Test
  void twoKindsOfMemoryAreFatalEvenFromTwoSources() {
    assertThatThrownBy(
            () ->
                Recorded.submit(
                    "#!/bin/sh\n#SBATCH --mem=1G\n", List.of("--mem-per-cpu=1"), Map.of()))
        .hasMessageContaining("mutually exclusive");
  }

  @Test
  void onlyAnotherClustersNameDrawsAWarning() {
    assertThat(submit("-M allot").warnings()).isEmpty();
    assertThat(submit("--clusters=all").warnings()).isEmpty();
    assertThat(submit("--cluster=smp").warnings()).singleElement().asString().contains("'smp'");
  }

  @Test
  void everyCommonOptionWorksOrWarns() throws IOException {
    Path counts =
        Path.of(System.getProperty("allot.root"), "../shared/samples/sbatch-option-counts.tsv");
    assumeTrue(Files.exists(counts), "no counts at " + counts);
    for (String line : Files.readAllLines(counts).stream().skip(1).toList()) {
      List<Argument> words = Argument.ofCommandLine(List.of(line.split("\t", -1)[0], "1"));
      assertThat(SbatchOptions.TABLE.parse(words).options().getFirst().option().support())
          .as(line)
          .isNotEqualTo(Option.Support.UNSUPPORTED);
    }
  }
}
