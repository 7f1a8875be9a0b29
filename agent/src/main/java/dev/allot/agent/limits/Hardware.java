package dev.allot.agent.limits;

import dev.allot.agent.cache.MemorySettings;
import dev.allot.api.v1.Enforcement;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The CPUs, GPUs and cgroup through which an agent confines its jobs.
 *
 * @param cpus those to which jobs are bound; none to leave them unbound
 * @param siblings where a CPU is a core, the threads of those cores that are not among the CPUs
 * @param cgroup a delegated cgroup v2 subtree, if there is one
 */
public record Hardware(
    List<Cpu> cpus,
    List<Cpu> siblings,
    List<Gpu> gpus,
    @Nullable Path cgroup,
    CpuLayout layout,
    MemorySettings memory) {
  public Hardware {
    if (memory.resctrl() != null && cpus.isEmpty()) {
      throw new IllegalArgumentException(
          "--resctrl divides the cache among CPUs, and jobs are bound to none. Give --cpus no more than the node has.");
    }
  }

  public Hardware(List<Cpu> cpus, List<Gpu> gpus, @Nullable Path cgroup) {
    this(cpus, List.of(), gpus, cgroup, CpuLayout.of(cpus), MemorySettings.NONE);
  }

  public Hardware with(MemorySettings settings) {
    return new Hardware(cpus, siblings, gpus, cgroup, layout, settings);
  }

  /** For a node that stands in for another machine. */
  public Hardware arranged(CpuLayout declared) {
    return new Hardware(cpus, siblings, gpus, cgroup, declared, memory);
  }

  /** A node that claims more CPUs than are offered shares them all. */
  public static Hardware of(
      int claimedCpus, List<Cpu> offered, List<Gpu> gpus, @Nullable Path cgroup) {
    return new Hardware(
        claimedCpus > 0 && claimedCpus <= offered.size()
            ? CpuChooser.choose(offered, claimedCpus)
            : List.of(),
        gpus,
        cgroup);
  }

  /** For a node that has its machine to itself. If it has a core for each CPU, a CPU is a core. */
  public static Hardware ofMachine(
      int claimedCpus, List<Cpu> threads, List<Gpu> gpus, @Nullable Path cgroup) {
    Map<List<Integer>, Cpu> cores = new LinkedHashMap<>();
    threads.forEach(thread -> cores.putIfAbsent(thread.place(), thread));
    if (claimedCpus < 1 || claimedCpus > cores.size()) {
      return of(claimedCpus, threads, gpus, cgroup);
    }
    Set<Cpu> chosen =
        new LinkedHashSet<>(CpuChooser.choose(List.copyOf(cores.values()), claimedCpus));
    List<Cpu> all =
        threads.stream().filter(thread -> chosen.contains(cores.get(thread.place()))).toList();
    return new Hardware(
        List.copyOf(chosen),
        all.stream().filter(thread -> !chosen.contains(thread)).toList(),
        gpus,
        cgroup,
        CpuLayout.of(all),
        MemorySettings.NONE);
  }

  /** The numbers of these CPUs and of the threads that go with them. */
  List<Integer> threadsOf(List<Cpu> chosen) {
    Set<List<Integer>> cores = chosen.stream().map(Cpu::place).collect(Collectors.toSet());
    return Stream.concat(
            chosen.stream(), siblings.stream().filter(thread -> cores.contains(thread.place())))
        .map(Cpu::id)
        .sorted()
        .toList();
  }

  /** The CPUs that any of these threads is or goes with. */
  List<Cpu> cpusOf(List<Integer> threads) {
    Set<List<Integer>> cores =
        siblings.stream()
            .filter(thread -> threads.contains(thread.id()))
            .map(Cpu::place)
            .collect(Collectors.toSet());
    return cpus.stream()
        .filter(cpu -> threads.contains(cpu.id()) || cores.contains(cpu.place()))
        .toList();
  }

  /** Jobs' GPU indices count these. */
  public List<Gpu> offeredGpus() {
    return gpus.stream().filter(Gpu::offered).toList();
  }

  /** The CPUs that are left for another node on the same machine. */
  public List<Cpu> leftOf(List<Cpu> offered) {
    return offered.stream().filter(cpu -> !cpus.contains(cpu)).toList();
  }

  public Enforcement enforcement() {
    return cgroup != null
        ? Enforcement.ENFORCEMENT_CGROUP
        : cpus.isEmpty() ? Enforcement.ENFORCEMENT_SAMPLED : Enforcement.ENFORCEMENT_AFFINITY;
  }
}
