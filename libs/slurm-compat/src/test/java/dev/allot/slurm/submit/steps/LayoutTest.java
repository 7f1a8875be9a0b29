package dev.allot.slurm.submit.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.options.Argument;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LayoutTest {
  private static final Job JOB =
      Job.newBuilder()
          .setId("7")
          .setResources(ResourceRequest.newBuilder().setTasks(4))
          .addAllocation(share("n1", 3))
          .addAllocation(share("n2", 1))
          .build();

  private static final Map<Integer, Holding> FIRST_FULL = Holding.parse(List.of("0:7:0:0:"));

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
          -r 1 -n 1                      | n2[0]
          -m plane=2                     | n1[0, 1, 3] n2[2]
          -m arbitrary -w ./hosts        | n1[1, 2] n2[0]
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
    "-m plane, needs its size",
    "-m arbitrary, needs the node of each task",
    "-n 1 --gpus=1, Invalid generic resource",
    "-r 1 -w n1, not allowed with",
    "-O -n 999999, at most"
  })
  void whatCanNeverFitIsRefused(String options, String reason) {
    assertThatThrownBy(() -> place(options, Map.of())).hasMessageContaining(reason);
  }

  @Test
  void aStepTakesFreeCpusOrWaitsUnlessItOverlaps() {
    assertThat(place("-n 1", FIRST_FULL)).isEqualTo("n2[0]");
    assertThat(place("-n 2", FIRST_FULL)).isEqualTo("waits");
    assertThat(place("-n 1 -w n1", FIRST_FULL)).isEqualTo("waits");
    assertThat(place("-n 2 --overlap", FIRST_FULL)).isEqualTo("n1[0] n2[1]");
  }

  /** Steps come and go at random, and each is booked as srun books it: through its text. */
  @ParameterizedTest
  @MethodSource("seeds")
  void stepsThatRunTogetherNeverShareOrExceedWhatTheJobHas(int seed) {
    Random random = new Random(seed);
    Job.Builder job = Job.newBuilder().setId("7");
    for (String node : List.of("n1", "n2", "n3")) {
      NodeShare.Builder share = share(node, 6).toBuilder().addAllGpuIndices(List.of(0, 2, 3));
      share.getResourcesBuilder().setMemoryMib(600).putOthers("gres:fpga", 2);
      job.addAllocation(share);
    }
    List<List<String>> types = Collections.nCopies(3, List.of("a100", "t4", "a100"));
    List<String> extras =
        List.of(
            "--exact",
            "-c2",
            "--mem=250",
            "--mem-per-cpu=90",
            "--gpus-per-task=1",
            "--gres=gpu:a100:1",
            "--gpus=2",
            "--gres=fpga:1",
            "-mplane=2",
            "-mblock,pack",
            "--whole");
    List<StepLayout> running = new ArrayList<>();
    for (int round = 0; round < 60; round++) {
      int tasks = random.nextInt(1, 4);
      String options = "-n" + tasks + " " + extras.get(random.nextInt(extras.size()));
      Optional<StepLayout> placed =
          StepLayout.of(
              job.build(),
              types,
              request(options),
              0,
              Holding.parse(running.stream().map(step -> Holding.text(step.holdings())).toList()));
      assertThat(placed.isPresent() || !running.isEmpty()).as(options).isTrue();
      placed.ifPresentOrElse(running::add, () -> running.remove(random.nextInt(running.size())));
      placed.ifPresent(
          step ->
              assertThat(step.parts().stream().flatMap(part -> part.ranks().stream()))
                  .as(options)
                  .containsExactlyInAnyOrderElementsOf(IntStream.range(0, tasks).boxed().toList()));
      for (int share = 0; share < 3; share++) {
        int node = share;
        List<Holding> held =
            running.stream().map(step -> step.holdings().getOrDefault(node, Holding.NONE)).toList();
        assertThat(held.stream().flatMap(one -> one.cpus().stream().boxed()))
            .as(options)
            .doesNotHaveDuplicates()
            .allMatch(slot -> slot < 6);
        assertThat(held.stream().flatMap(one -> one.gpus().stream().boxed()))
            .as(options)
            .doesNotHaveDuplicates()
            .allMatch(slot -> slot < 3);
        assertThat(held.stream().mapToLong(Holding::memoryMib).sum())
            .as(options)
            .isLessThanOrEqualTo(600);
        assertThat(held.stream().mapToLong(one -> one.others().getOrDefault("gres:fpga", 0L)).sum())
            .as(options)
            .isLessThanOrEqualTo(2);
      }
    }
  }

  @Test
  void stepsThatOverlapTakeDifferentCpusAndOneThatBindsHoldsAllThatAreFree() {
    assertThat(IntStream.range(0, 2).mapToObj(number -> held("--overlap -n1 -c1", number)))
        .doesNotHaveDuplicates();
    assertThat(held("-n1", 0).cardinality()).isOne();
    assertThat(held("-n1 --cpu-bind=cores", 0).cardinality())
        .isEqualTo(JOB.getAllocation(0).getResources().getCpus());
  }

  private static BitSet held(String options, int number) {
    return StepLayout.of(JOB, List.of(), request("-w n1 " + options), number, Map.of())
        .orElseThrow()
        .parts()
        .getFirst()
        .own()
        .cpus();
  }

  @Test
  void theCountsThatFormatOneKeepsAddUp() {
    assertThat(Holding.parse(List.of("0:2,1:1", "0:1")).get(0).cpus().cardinality()).isEqualTo(3);
  }

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @Test
  void eachLineOfAFileOfProgramsHasItsRanks() {
    MultiProgram programs =
        new MultiProgram(
            "f", "\uFEFF# ranks\r\n\r\n1,3 a %t '%t b' \\\r\n %o\r\n* c\\ d\r\n", List.of("%t"));
    assertThat(programs.commands(4))
        .containsExactly(
            List.of("c d", "%t"),
            List.of("a", "1", "%t b", "0", "%t"),
            List.of("c d", "%t"),
            List.of("a", "3", "%t b", "1", "%t"));
    assertThatThrownBy(() -> programs.commands(3)).hasMessageContaining("there is no rank 3");
    assertThatThrownBy(() -> new MultiProgram("f", "0 a\n0-1 b", List.of()))
        .hasMessageContaining("line 2");
    assertThatThrownBy(() -> new MultiProgram("f", "0 a", List.of()).commands(2))
        .hasMessageContaining("no line for task 1");
  }

  private static String place(String options, Map<Integer, Holding> busy) {
    return StepLayout.of(JOB, List.of(), request(options), 0, busy)
        .map(
            layout ->
                layout.parts().stream()
                    .map(part -> part.node() + part.ranks())
                    .collect(Collectors.joining(" ")))
        .orElse("waits");
  }

  private static StepRequest request(String options) {
    return StepRequest.of(
        SrunOptions.SRUN.parse(Argument.ofCommandLine(List.of(options.split(" ", -1)))),
        Map.of(),
        _ -> "\uFEFFn2\r\n\r\nn1*2 # twice\r\n");
  }

  private static NodeShare share(String node, int tasks) {
    return NodeShare.newBuilder()
        .setNode(node)
        .setTasks(tasks)
        .setResources(Quantities.newBuilder().setCpus(tasks))
        .build();
  }
}
