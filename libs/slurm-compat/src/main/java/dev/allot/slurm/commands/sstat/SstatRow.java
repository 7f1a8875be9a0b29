package dev.allot.slurm.commands.sstat;

import dev.allot.api.v1.Activity;
import dev.allot.api.v1.GpuSample;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeActivity;
import dev.allot.api.v1.StepActivity;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.TimeSpans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** One running step, with what it uses on each of its nodes. */
public record SstatRow(Job job, String step, List<Share> shares) {
  /** The step's use of one node, and the samples of the GPUs that it has there. */
  public record Share(String node, StepActivity use, List<GpuSample> gpus) {}

  /** The script, and then the steps by number. */
  public static List<SstatRow> of(Job job, Activity activity) {
    SortedMap<String, List<Share>> steps =
        new TreeMap<>(
            Comparator.comparingLong(
                (String name) -> name.matches("\\d{1,18}") ? Long.parseLong(name) : -1));
    for (NodeActivity node : activity.getNodesList()) {
      for (StepActivity use : node.getStepsList()) {
        boolean script = use.getStep().equals("batch");
        if (!script || job.getComponent().getOffset() == 0) {
          steps
              .computeIfAbsent(use.getStep(), _ -> new ArrayList<>())
              .add(
                  new Share(
                      node.getNode(),
                      use,
                      node.getLatest().getGpusList().stream()
                          .filter(gpu -> script || use.getGpuIndicesList().contains(gpu.getIndex()))
                          .toList()));
        }
      }
    }
    return steps.entrySet().stream()
        .map(one -> new SstatRow(job, one.getKey(), one.getValue()))
        .toList();
  }

  String id() {
    return job.getId() + "." + step;
  }

  int tasks() {
    return shares.stream().mapToInt(share -> share.use().getTasks()).sum();
  }

  String nodeList() {
    return HostList.compress(shares.stream().map(Share::node).distinct().toList());
  }

  String most(ToLongFunction<StepActivity> bytes) {
    return kib(shares.stream().map(Share::use).mapToLong(bytes).max().orElse(0));
  }

  String nodeOfMost(ToLongFunction<StepActivity> amount) {
    return Collections.max(
            shares, Comparator.comparingLong(share -> amount.applyAsLong(share.use())))
        .node();
  }

  String mean(ToLongFunction<StepActivity> bytes) {
    return kib(sum(bytes) / Math.max(1, tasks()));
  }

  String leastCpu() {
    return TimeSpans.full(
        shares.stream()
            .mapToLong(share -> share.use().getLeastTaskCpuTime().getSeconds())
            .min()
            .orElse(0));
  }

  String meanCpu() {
    return TimeSpans.full(cpuSeconds() / Math.max(1, tasks()));
  }

  /** As a list of TRES, divided among so many. The load of GPUs is in percent, added up. */
  String use(int among) {
    int parts = Math.max(1, among);
    List<GpuSample> gpus = shares.stream().flatMap(share -> share.gpus().stream()).toList();
    return "cpu="
        + TimeSpans.full(cpuSeconds() / parts)
        + (gpus.isEmpty()
            ? ""
            : ",gres/gpumem="
                + kib(gpus.stream().mapToLong(GpuSample::getMemoryBytes).sum() / parts)
                + ",gres/gpuutil="
                + Math.round(100 * gpus.stream().mapToDouble(GpuSample::getLoad).sum() / parts))
        + ",mem="
        + kib(sum(StepActivity::getMemoryBytes) / parts)
        + ",vmem="
        + kib(sum(StepActivity::getVirtualMemoryBytes) / parts);
  }

  private long cpuSeconds() {
    return sum(
            use -> use.getCpuTime().getSeconds() * 1000 + use.getCpuTime().getNanos() / 1_000_000)
        / 1000;
  }

  private long sum(ToLongFunction<StepActivity> amount) {
    return shares.stream().map(Share::use).mapToLong(amount).sum();
  }

  private static String kib(long bytes) {
    return (bytes >> 10) + "K";
  }
}
