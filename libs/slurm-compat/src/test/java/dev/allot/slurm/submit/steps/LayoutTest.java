package dev.allot.slurm.submit.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.options.Argument;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
  private static final Job JOB =
      Job.newBuilder()
          .setId("7")
          .setResources(ResourceRequest.newBuilder().setTasks(4))
          .addAllocation(share("n1", 3))
          .addAllocation(share("n2", 1))
          .build();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -m block                       | n1[0, 1, 2] n2[3]
          -m cyclic                      | n1[0, 2, 3] n2[1]
          -N 2 -n 2                      | n1[0] n2[1]
          --ntasks-per-node=1 --ntasks=2 | n1[0] n2[1]
          --nodelist n2 -N 1 -n 1        | n2[0]
          -N 1                           | n1[0, 1, 2]
          -x n1                          | n2[0]
          -n 1 -c 3                      | n1[0]
          -O -n 6                        | n1[0, 1, 2, 3] n2[4, 5]
          """)
  void tasksGoWhereTheOptionsSay(String options, String expected) {
    assertThat(place(options, Map.of())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "-n 5, More processors requested than permitted",
    "-N 3, Only allocated 2 nodes asked for 3",
    "-w n9, not in job 7",
    "-m plane=2, only block and cyclic",
    "-O -n 999999, at most"
  })
  void whatCanNeverFitIsRefused(String options, String reason) {
    assertThatThrownBy(() -> place(options, Map.of())).hasMessageContaining(reason);
  }

  @Test
  void aStepTakesFreeCpusOrWaitsUnlessItOverlaps() {
    assertThat(place("-n 1", Map.of(0, 3L))).isEqualTo("n2[0]");
    assertThat(place("-n 2", Map.of(0, 3L))).isEqualTo("waits");
    assertThat(place("-n 1 -w n1", Map.of(0, 3L))).isEqualTo("waits");
    assertThat(place("-n 2 --overlap", Map.of(0, 3L))).isEqualTo("n1[0] n2[1]");
  }

  private static String place(String options, Map<Integer, Long> busy) {
    StepRequest shape =
        StepRequest.of(
            SrunOptions.SRUN.parse(Argument.ofCommandLine(List.of(options.split(" ", -1)))));
    return StepLayout.of(JOB, shape, busy)
        .map(
            layout ->
                layout.parts().stream()
                    .map(part -> part.node() + part.ranks())
                    .collect(Collectors.joining(" ")))
        .orElse("waits");
  }

  private static NodeShare share(String node, int tasks) {
    return NodeShare.newBuilder()
        .setNode(node)
        .setTasks(tasks)
        .setResources(Quantities.newBuilder().setCpus(tasks))
        .build();
  }
}
