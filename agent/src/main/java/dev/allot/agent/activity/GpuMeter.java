package dev.allot.agent.activity;

import dev.allot.agent.limits.AmdGpus;
import dev.allot.agent.limits.Gpu;
import dev.allot.agent.limits.NvidiaSmi;
import dev.allot.agent.limits.SearchPath;
import dev.allot.api.v1.GpuSample;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads what the node's GPUs are doing from their drivers. */
final class GpuMeter {
  private static final System.Logger LOG = System.getLogger(GpuMeter.class.getName());

  private final List<Gpu> offered;
  private String lastProblem = "";

  GpuMeter(List<Gpu> offered) {
    this.offered = offered;
  }

  /** By index. A slice has no sample, since its driver tells only of the whole GPU. */
  Map<Integer, GpuSample> measure(Collection<Integer> indices) {
    List<Integer> known =
        indices.stream()
            .filter(
                index ->
                    index < offered.size()
                        && !offered.get(index).address().isEmpty()
                        && offered.get(index).sliceId().isEmpty())
            .toList();
    Map<String, GpuSample> nvidia =
        known.stream().anyMatch(index -> offered.get(index).vendor() == Gpu.Vendor.NVIDIA)
            ? nvidia()
            : Map.of();
    Map<Integer, GpuSample> samples = new HashMap<>();
    for (int index : known) {
      Gpu gpu = offered.get(index);
      (gpu.vendor() == Gpu.Vendor.AMD
              ? AmdGpus.OF_THIS_MACHINE.measure(gpu)
              : Optional.ofNullable(nvidia.get(gpu.address())))
          .ifPresent(sample -> samples.put(index, sample));
    }
    return samples;
  }

  private Map<String, GpuSample> nvidia() {
    try {
      return NvidiaSmi.measure(SearchPath.own());
    } catch (IllegalArgumentException | UncheckedIOException e) {
      if (!lastProblem.equals(e.getMessage())) {
        lastProblem = String.valueOf(e.getMessage());
        LOG.log(System.Logger.Level.WARNING, "The use of GPUs is not sampled: " + lastProblem);
      }
      return Map.of();
    }
  }
}
