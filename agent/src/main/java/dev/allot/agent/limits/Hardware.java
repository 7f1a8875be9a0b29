package dev.allot.agent.limits;

import dev.allot.agent.cache.MemorySettings;
import dev.allot.api.v1.Enforcement;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an agent holds its jobs to.
 *
 * @param cpus those to which jobs are bound; none to leave them unbound
 * @param cgroup a delegated cgroup v2 subtree, if there is one
 */
public record Hardware(
    List<Cpu> cpus,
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
    this(cpus, gpus, cgroup, CpuLayout.of(cpus), MemorySettings.NONE);
  }

  public Hardware with(MemorySettings settings) {
    return new Hardware(cpus, gpus, cgroup, layout, settings);
  }

  /** For a node that stands in for another machine. */
  public Hardware arranged(CpuLayout declared) {
    return new Hardware(cpus, gpus, cgroup, declared, memory);
  }

  /** A node that claims more CPUs than are offered shares them all. */
  public static Hardware of(
      int claimedCpus, List<Cpu> offered, List<Gpu> gpus, @Nullable Path cgroup) {
    return new Hardware(
        claimedCpus > 0 && claimedCpus <= offered.size()
            ? Cores.choose(offered, claimedCpus)
            : List.of(),
        gpus,
        cgroup);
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
