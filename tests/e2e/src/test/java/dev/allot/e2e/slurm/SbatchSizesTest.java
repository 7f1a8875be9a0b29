package dev.allot.e2e.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a job of sbatch's holds once it starts on the idle standard cluster. */
class SbatchSizesTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --gres=gpu:2 --cpus-per-gpu=4 --mem-per-gpu=1G    | 1/8/2048/2
          -G 6 --cpus-per-gpu=4 --mem-per-gpu=1000          | 1/16/4000/4 1/8/2000/2
          -G 4 --cpus-per-gpu=8                             | 1/16/16000/2 1/16/16000/2
          -G 4 --mem-per-gpu=30000                          | 1/1/60000/2 1/1/60000/2
          -n 3 --gpus-per-task=1 --cpus-per-gpu=6           | 2/12/12000/2 1/6/6000/1
          -N 2 --mincpus=8                                  | 1/8/8000/0 1/8/8000/0
          -N 2 -n 40 -O                                     | 20/1/1000/0 20/1/1000/0
          """)
  void tasksCpusMemoryAndGpusOnEachNode(String options, String shares) throws IOException {
    try (StandardCluster cluster = new StandardCluster(false)) {
      assertThat(errors(cluster, options)).isEmpty();
      assertThat(
              cluster.made.getAllocationList().stream()
                  .map(
                      share ->
                          share.getTasks()
                              + "/"
                              + share.getResources().getCpus()
                              + "/"
                              + share.getResources().getMemoryMib()
                              + "/"
                              + share.getResources().getGpus()))
          .containsExactly(shares.split(" ", -1));
      assertThat(cluster.made.getSubmitLine()).isEqualTo("sbatch --wrap x " + options);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --mincpus=17                      | Requested node configuration is not available
          --gres=gpu:4 --cpus-per-gpu=5     | Requested node configuration is not available
          -G 1 --mem-per-gpu=65G            | Requested node configuration is not available
          --cpus-per-gpu=2                  | Invalid generic resource (gres) specification
          --reservation=nosuch              | Requested reservation is invalid
          -L nosuch                         | Invalid license specification
          """)
  void whatCannotBeHadIsRefused(String options, String verdict) throws IOException {
    try (StandardCluster cluster = new StandardCluster(false)) {
      assertThat(errors(cluster, options)).hasLineCount(2).endsWith(verdict + "\n");
    }
  }

  private String errors(StandardCluster cluster, String options) {
    List<String> words = List.of(("sbatch --wrap x " + options).split(" ", -1));
    return cluster.run(words, Map.of(), directory, "").err();
  }
}
