package dev.allot.slurm.submit.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.submit.steps.Holding;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.SrunOptions;
import dev.allot.slurm.submit.steps.StepLayout;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.steps.StepRequest;
import dev.allot.slurm.values.Masks;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The node has two sockets of two cores, each with two threads that count as CPUs, and a GPU at
 * each socket.
 */
class BindingTest {
  private static final List<NodeDevices.Cpu> CPUS =
      IntStream.of(0, 4, 1, 5, 2, 6, 3, 7)
          .mapToObj(id -> new NodeDevices.Cpu(id % 4 / 2, id % 4 / 2, id % 4, List.of(id)))
          .toList();
  private static final List<NodeDevices.Gpu> GPUS =
      List.of(
          new NodeDevices.Gpu("CUDA_VISIBLE_DEVICES", 0, 0, "0"),
          new NodeDevices.Gpu("CUDA_VISIBLE_DEVICES", 1, 1, "1"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -n3                                        | 0 0 0
      -n4 -c2                                    | 11 44 22 88
      -n4 -c2 -m block:block                     | 11 22 44 88
      -n2 -c4 -m block:fcyclic                   | 55 aa
      -n4 -c2 --cpu-bind=none                    | 0 0 0 0
      -n4 --cpu-bind=cores                       | 11 44 22 88
      -n4 --cpu-bind=threads                     | 1 4 10 40
      -n2 --cpu-bind=sockets                     | 33 cc
      -n3 --cpu-bind=rank_ldom                   | 33 cc 33
      -n3 --cpu-bind=rank                        | 1 2 4
      -n4 --hint=nomultithread                   | 1 4 2 8
      -n3 --cpu-bind=v,map_cpu:7*2,0x1           | 80 80 2
      -n3 --cpu-bind=mask_cpu:0xf,30             | f 30 f
      -n2 --cpu-bind=map_ldom:1,0                | cc 33
      """)
  void eachTaskGetsItsThreads(String options, String masks) {
    assertThat(
            String.join(
                " ",
                ofEachTask(
                    options, Map.of(), false, (node, task) -> Masks.format(node.threads(task)))))
        .isEqualTo(masks);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -n2                                        | 0,1 0,1
      -n2 --gpus-per-task=1                      | 0 1
      -n4 --gpu-bind=single:2                    | 0 0 1 1
      -n2 --gpu-bind=map_gpu:1,0                 | 1 0
      -n2 --cpu-bind=map_cpu:2,0 --gpu-bind=closest | 1 0
      """)
  void eachTaskGetsItsGpus(String options, String lists) {
    assertThat(
            String.join(
                " ",
                ofEachTask(
                    options,
                    Map.of(),
                    false,
                    (node, task) -> node.own(task).get("CUDA_VISIBLE_DEVICES"))))
        .isEqualTo(lists);
  }

  @Test
  void aStepThatIsDeniedTheOtherGpusCountsItsOwnFromZero() {
    Map<Integer, Holding> firstTaken = Holding.parse(List.of("0:1:1:0:"));
    BiFunction<NodeTasks, Integer, String> both =
        (node, task) ->
            node.own(task).get("CUDA_VISIBLE_DEVICES")
                + "/"
                + node.own(task).get("SLURM_STEP_GPUS");
    assertThat(ofEachTask("-n1 --gpus=1", firstTaken, false, both)).containsExactly("1/5");
    assertThat(ofEachTask("-n1 --gpus=1", firstTaken, true, both)).containsExactly("0/5");
  }

  @ParameterizedTest
  @CsvSource({
    "-n1 --exact --cpu-bind=map_cpu:7, outside of job step allocation",
    "-n1 --gpu-bind=map_gpu:2, names GPU 2",
    "-n1 --cpu-bind=map_cpu:x, cannot read",
    "-n1 --gpu-bind=single, cannot read"
  })
  void aBindingThatCannotBeObeyedIsRefused(String options, String cause) {
    assertThatThrownBy(
            () -> ofEachTask(options, Map.of(), false, (node, task) -> node.own(task).toString()))
        .hasMessageContaining(cause);
  }

  private static List<String> ofEachTask(
      String options,
      Map<Integer, Holding> busy,
      boolean denies,
      BiFunction<NodeTasks, Integer, String> value) {
    Job job =
        Job.newBuilder()
            .setId("1")
            .addAllocation(
                NodeShare.newBuilder()
                    .setNode("n1")
                    .addAllGpuIndices(List.of(3, 5))
                    .setResources(Quantities.newBuilder().setCpus(8)))
            .build();
    Arguments arguments =
        SrunOptions.SRUN.parseLeading(
            Argument.ofCommandLine(List.of((options + " true").split(" ", -1))));
    StepRequest request = StepRequest.of(arguments, Map.of(), _ -> "");
    World world =
        new World(
            List.of(
                new PlacedStep(
                    job,
                    0,
                    request,
                    StepLayout.of(job, List.of(), request, 0, busy).orElseThrow(),
                    StepOptions.of(arguments, _ -> ""))));
    List<String> told = new NodeDevices(Map.of(), CPUS, GPUS, denies, false, "").fields();
    NodeTasks node =
        new NodeTasks(
            world,
            world.memberOf(0),
            NodeDevices.parse(
                key ->
                    told.stream()
                        .filter(field -> field.startsWith(key + "="))
                        .map(field -> field.substring(key.length() + 1))
                        .toList()));
    return IntStream.range(0, world.size()).mapToObj(task -> value.apply(node, task)).toList();
  }
}
