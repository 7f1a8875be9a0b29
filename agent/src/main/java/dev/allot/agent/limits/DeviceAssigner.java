package dev.allot.agent.limits;

import dev.allot.agent.cache.CacheAllocator;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.NodeShare;
import dev.allot.slurm.launch.GpuVariables;
import dev.allot.slurm.submit.tasks.NodeDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Assigns particular CPUs and GPUs to each run on this node. It is not thread-safe. */
public final class DeviceAssigner {
  /**
   * What a run's supervisor holds it to.
   *
   * @param cpus none if it is not bound
   * @param ways of the cache, 0 if it booked none
   * @param memoryBytes 0 for no limit
   * @param variables those that tell a driver which GPUs it has
   * @param gpus in the order of the slots, which are what srun is told of its CPUs and GPUs
   * @param hookVariables the same for the prolog and the epilog, which can open every GPU
   */
  public record Grant(
      List<Integer> cpus,
      int ways,
      long memoryBytes,
      @Nullable Path cgroup,
      List<Path> deniedDevices,
      Map<String, String> variables,
      Map<String, String> hookVariables,
      List<NodeDevices.Cpu> cpuSlots,
      List<Gpu> gpus,
      List<NodeDevices.Gpu> gpuSlots) {}

  private final Hardware hardware;
  private final Map<RunId, List<Cpu>> held = new HashMap<>();

  public DeviceAssigner(Hardware hardware) throws IOException {
    this.hardware = hardware;
    if (hardware.cgroup() != null) {
      CgroupTree.prepare(hardware.cgroup());
    }
  }

  /**
   * Chooses what a new run gets.
   *
   * @param isOver asked of other runs only when too few CPUs are free
   */
  public Grant grant(RunId run, NodeShare share, Predicate<RunId> isOver) {
    held.remove(run);
    List<Cpu> cpus = cpus(Math.min(share.getResources().getCpus(), hardware.cpus().size()), isOver);
    held.put(run, cpus);
    List<Gpu> offered = hardware.offeredGpus();
    List<Gpu> own =
        share.getGpuIndicesList().stream()
            .filter(index -> index < offered.size())
            .sorted()
            .map(offered::get)
            .toList();
    Set<Path> devices =
        own.stream().flatMap(gpu -> gpu.files().stream()).collect(Collectors.toSet());
    Path tree = hardware.cgroup();
    List<Path> denied =
        tree == null
            ? List.of()
            : hardware.gpus().stream()
                .flatMap(gpu -> gpu.files().stream())
                .distinct()
                .filter(device -> !devices.contains(device) && Files.exists(device))
                .toList();
    return new Grant(
        hardware.threadsOf(cpus),
        (int) share.getResources().getOthersOrDefault(CacheAllocator.WAYS, 0),
        share.getResources().getMemoryMib() << 20,
        tree == null ? null : tree.resolve("job_" + run.getJob() + "." + run.getAttempt()),
        denied,
        variables(own, denied),
        variables(own, List.of()),
        cpus.stream()
            .sorted(
                Comparator.comparingInt(Cpu::socket)
                    .thenComparingInt(Cpu::numaNode)
                    .thenComparingInt(Cpu::core)
                    .thenComparingInt(Cpu::id))
            .map(
                cpu ->
                    new NodeDevices.Cpu(
                        cpu.socket(), cpu.numaNode(), cpu.core(), hardware.threadsOf(List.of(cpu))))
            .toList(),
        own,
        own.stream()
            .map(
                gpu ->
                    new NodeDevices.Gpu(
                        gpu.vendor().variable, place(gpu, denied), gpu.numaNode(), id(gpu, denied)))
            .toList());
  }

  /** For a run that an earlier agent granted these. */
  public void restore(RunId run, List<Integer> threads) {
    held.put(run, hardware.cpusOf(threads));
  }

  public void release(RunId run) {
    held.remove(run);
  }

  /**
   * With too few free, the scheduler has lent out those of suspended runs, and the least shared are
   * taken.
   */
  private List<Cpu> cpus(int count, Predicate<RunId> isOver) {
    int lacking =
        held.values().stream().mapToInt(List::size).sum() + count - hardware.cpus().size();
    // A node that claims many more CPUs than it has would ask of every run at every launch.
    if (lacking > 0 && lacking <= 2 * hardware.cpus().size()) {
      held.keySet().removeIf(isOver);
    }
    Map<Integer, Long> users =
        held.values().stream()
            .flatMap(List::stream)
            .collect(Collectors.groupingBy(Cpu::id, Collectors.counting()));
    List<Cpu> free = hardware.cpus().stream().filter(cpu -> !users.containsKey(cpu.id())).toList();
    return free.size() >= count
        ? CpuChooser.choose(free, count)
        : hardware.cpus().stream()
            .sorted(Comparator.comparingLong(cpu -> users.getOrDefault(cpu.id(), 0L)))
            .limit(count)
            .toList();
  }

  private Map<String, String> variables(List<Gpu> own, List<Path> denied) {
    Map<String, String> variables = new HashMap<>();
    hardware.gpus().stream()
        .map(Gpu::vendor)
        .distinct()
        .forEach(
            vendor ->
                variables.put(
                    vendor.variable,
                    own.stream()
                        .filter(gpu -> gpu.vendor() == vendor)
                        .map(gpu -> id(gpu, denied))
                        .collect(Collectors.joining(","))));
    if (variables.containsKey(GpuVariables.NVIDIA)) {
      variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
    }
    return variables;
  }

  /** CUDA knows slices only by their UUIDs. */
  private String id(Gpu gpu, List<Path> denied) {
    return gpu.sliceId().isEmpty() ? Integer.toString(place(gpu, denied)) : gpu.sliceId();
  }

  /** A driver numbers only the GPUs that it can open. */
  private int place(Gpu gpu, List<Path> denied) {
    return hardware.gpus().stream()
        .filter(other -> other.vendor() == gpu.vendor())
        .map(Gpu::device)
        .distinct()
        .filter(device -> !denied.contains(device))
        .toList()
        .indexOf(gpu.device());
  }
}
