package dev.allot.slurm.submit.tasks;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.launch.GpuVariables;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.values.BindSpec;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Chooses the GPUs of each of a step's tasks on one node, and names them as their driver does. */
final class GpuBinding {
  private final World.Member member;
  private final NodeDevices node;
  private final List<Integer> slots;
  private final List<Integer> indices;
  private final BindSpec spec;

  GpuBinding(World.Member member, NodeDevices node) {
    this.member = member;
    this.node = node;
    PlacedStep step = member.step();
    slots = member.part().gpus().stream().boxed().toList();
    indices =
        step.job().getAllocation(member.part().share()).getGpuIndicesList().stream()
            .sorted()
            .toList();
    BindSpec given = step.options().binding().gpus();
    spec =
        !given.type().isEmpty()
            ? given
            : step.gpusPerTask() > 0
                ? BindSpec.of("per_task", step.gpusPerTask())
                : step.request().tasksPerGpu() > 0
                    ? BindSpec.of("single", step.request().tasksPerGpu())
                    : given;
  }

  /** The variables of a task that runs on these threads, or on any if there are none. */
  Map<String, String> variables(int local, BitSet threads) {
    Map<String, String> variables = new TreeMap<>();
    List<Integer> own = slots.isEmpty() ? slots : chosen(local, threads);
    for (int slot = 0; slot < indices.size(); slot++) {
      variables.put(gpu(slot).variable(), "");
    }
    own.forEach(
        slot ->
            variables.merge(
                gpu(slot).variable(),
                id(slot),
                (list, id) -> list.isEmpty() ? id : list + "," + id));
    if (!own.isEmpty()) {
      variables.put(
          "SLURM_STEP_GPUS",
          own.stream().map(slot -> indices.get(slot).toString()).collect(Collectors.joining(",")));
      variables.put("SLURM_GPUS_ON_NODE", Integer.toString(slots.size()));
    }
    return variables;
  }

  private List<Integer> chosen(int local, BitSet threads) {
    return switch (spec.type()) {
      case "per_task" -> {
        if (spec.count() > slots.size()) {
          throw new RefusalException(
              "the step has %d GPUs on %s, too few for %d per task"
                  .formatted(slots.size(), member.node(), spec.count()));
        }
        yield IntStream.range(0, spec.count())
            .mapToObj(offset -> slots.get((local * spec.count() + offset) % slots.size()))
            .sorted()
            .toList();
      }
      case "single" -> List.of(slots.get(local / spec.count() % slots.size()));
      case "map_gpu", "mask_gpu" -> {
        if (spec.choice(local).length() > slots.size()) {
          throw new RefusalException(
              "--gpu-bind names GPU %d, and the step has %d on %s; they count from 0"
                  .formatted(spec.choice(local).length() - 1, slots.size(), member.node()));
        }
        yield spec.choice(local).stream().mapToObj(slots::get).toList();
      }
      case "closest" -> closest(threads);
      default -> slots;
    };
  }

  /** Those in the task's NUMA nodes, or all if there are none. */
  private List<Integer> closest(BitSet threads) {
    Set<Integer> domains =
        node.cpus().stream()
            .filter(cpu -> cpu.threads().stream().anyMatch(threads::get))
            .map(NodeDevices.Cpu::numaNode)
            .collect(Collectors.toSet());
    List<Integer> near =
        slots.stream().filter(slot -> domains.contains(gpu(slot).numaNode())).toList();
    return near.isEmpty() ? slots : near;
  }

  /** A driver numbers only the devices that it can open. A slice has a name that always holds. */
  private String id(int slot) {
    NodeDevices.Gpu gpu = gpu(slot);
    return !node.deniesGpus() || !gpu.id().matches("\\d+")
        ? gpu.id()
        : Long.toString(
            slots.stream()
                .map(this::gpu)
                .filter(
                    other ->
                        other.variable().equals(gpu.variable()) && other.device() < gpu.device())
                .map(NodeDevices.Gpu::device)
                .distinct()
                .count());
  }

  private NodeDevices.Gpu gpu(int slot) {
    if (slot < node.gpus().size()) {
      return node.gpus().get(slot);
    }
    String listed = node.variables().get(GpuVariables.NVIDIA);
    return new NodeDevices.Gpu(
        GpuVariables.NVIDIA,
        slot,
        -1,
        listed == null ? indices.get(slot).toString() : listed.split(",", -1)[slot]);
  }
}
