package dev.allot.slurm.jobs;

import com.google.common.collect.Maps;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.values.GenericResources;
import dev.allot.slurm.values.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes what a job asks for and holds in Slurm's lists of trackable resources. */
public final class JobTres {
  private JobTres() {}

  /** Each as gpu[:TYPE]:COUNT. */
  public static List<String> gpus(GpuRequest gpus) {
    List<String> items = new ArrayList<>();
    new TreeMap<>(gpus.getTypesMap())
        .forEach((type, count) -> items.add("gpu:" + type + ":" + count));
    int rest =
        gpus.getCount() - gpus.getTypesMap().values().stream().mapToInt(Integer::intValue).sum();
    if (rest > 0) {
      items.add("gpu:" + (gpus.getType().isEmpty() ? "" : gpus.getType() + ":") + rest);
    }
    return items;
  }

  /** The GPUs and generic resources that are counted for this scope, each after the prefix. */
  public static String per(GpuScope scope, ResourceRequest request, String prefix) {
    GpuScope per =
        request.getGpus().getPer() == GpuScope.GPU_SCOPE_UNSPECIFIED
            ? GpuScope.GPU_SCOPE_NODE
            : request.getGpus().getPer();
    return Stream.concat(
            per == scope ? gpus(request.getGpus()).stream() : Stream.empty(),
            scope == GpuScope.GPU_SCOPE_NODE
                ? GenericResources.items(request.getGenericResourcesMap()).stream()
                : Stream.empty())
        .map(item -> prefix + item)
        .collect(Collectors.joining(","));
  }

  /** As --tres-per-task takes it. */
  public static String perTask(ResourceRequest request) {
    String gpus = per(GpuScope.GPU_SCOPE_TASK, request, "gres/").replaceAll(":(\\d+)$", "=$1");
    return Stream.of(request.hasCpusPerTask() ? "cpu=" + request.getCpusPerTask() : "", gpus)
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(","));
  }

  /** What it holds or, while it waits, asks for. */
  public static String held(Job job, LongFunction<String> memory) {
    return list(
        job,
        JobFacts.cpus(job),
        JobFacts.memoryMib(job),
        job.getAllocationCount() == 0
            ? requestedOthers(job)
            : heldOthers(job, job.getAllocationList()),
        memory);
  }

  public static String requested(Job job) {
    return list(
        job,
        JobFacts.requestedCpus(job),
        JobFacts.requestedMemoryMib(job),
        requestedOthers(job),
        Memory::format);
  }

  /** By its partition's weights or, without any, these CPUs. */
  public static long billing(Job job, long cpus) {
    return job.hasBilling() ? job.getBilling() : cpus;
  }

  /** The GPUs, generic resources and licences that it asks for, by Slurm's names. */
  public static SortedMap<String, Long> requestedOthers(Job job) {
    ResourceRequest request = job.getResources();
    long nodes = Math.max(1, request.getNodes());
    Map<String, Long> others = new HashMap<>();
    GenericResources.quantities(request.getGenericResourcesMap())
        .forEach((name, amount) -> others.put(name, amount * nodes));
    request
        .getGpus()
        .getTypesMap()
        .forEach((type, count) -> others.put("gpu:" + type, count * nodes));
    if (!request.getGpus().getType().isEmpty()) {
      others.put("gpu:" + request.getGpus().getType(), JobFacts.requestedGpus(job));
    }
    return named(JobFacts.requestedGpus(job), others, request.getLicencesMap());
  }

  /** The same for what it holds on some of its nodes. */
  public static SortedMap<String, Long> heldOthers(Job job, List<NodeShare> shares) {
    Map<String, Long> others = new HashMap<>();
    shares.forEach(
        share ->
            share
                .getResources()
                .getOthersMap()
                .forEach((name, amount) -> others.merge(name, amount, Long::sum)));
    return named(
        shares.stream().mapToLong(share -> share.getResources().getGpus()).sum(),
        others,
        job.getResources().getLicencesMap());
  }

  private static SortedMap<String, Long> named(
      long gpus, Map<String, Long> others, Map<String, Long> licences) {
    SortedMap<String, Long> named = new TreeMap<>(Map.of("gres/gpu", gpus));
    Maps.filterKeys(others, name -> name.matches("(gpu|gres):.*"))
        .forEach((name, amount) -> named.put("gres/" + name.replaceFirst("^gres:", ""), amount));
    licences.forEach((name, count) -> named.put("license/" + name, count));
    named.values().removeIf(amount -> amount == 0);
    return named;
  }

  private static String list(
      Job job, long cpus, long mib, Map<String, Long> others, LongFunction<String> memory) {
    return "cpu="
        + cpus
        + (mib == 0 ? "" : ",mem=" + memory.apply(mib))
        + ",node="
        + JobFacts.nodes(job)
        + ",billing="
        + billing(job, cpus)
        + others.entrySet().stream().map(other -> "," + other).collect(Collectors.joining());
  }

  /**
   * The GPUs by type and the generic resources among some quantities, each as NAME[:TYPE]:COUNT.
   */
  public static List<String> gres(List<Quantities> held) {
    Map<String, Long> others = new HashMap<>();
    held.forEach(
        one -> one.getOthersMap().forEach((name, amount) -> others.merge(name, amount, Long::sum)));
    Map<String, Long> gpus = new HashMap<>(others);
    gpus.keySet().removeIf(name -> !name.startsWith("gpu:"));
    gpus.put(
        "gpu",
        held.stream().mapToLong(Quantities::getGpus).sum()
            - gpus.values().stream().mapToLong(Long::longValue).sum());
    gpus.values().removeIf(count -> count <= 0);
    return Stream.of(gpus, GenericResources.ofQuantities(others))
        .flatMap(amounts -> GenericResources.items(amounts).stream())
        .toList();
  }

  /** What it holds on one node, with its GPUs' indices, such as "gpu:a100:2(IDX:0-1),fpga:1". */
  public static String detail(NodeShare share, ResourceRequest request) {
    List<String> items = new ArrayList<>(gres(List.of(share.getResources())));
    List<String> gpus = items.stream().filter(GenericResources::isGpu).toList();
    // Only a node's own record tells which of its GPUs are of which type.
    if (gpus.size() <= 1 && share.getGpuIndicesCount() > 0) {
      String type =
          gpus.isEmpty()
              ? request.getGpus().getType()
              : gpus.getFirst().replaceFirst("^gpu:?(.*):\\w+$", "$1");
      items.removeAll(gpus);
      items.addFirst(NodeFacts.withIndices(type, share.getGpuIndicesList()));
    }
    return String.join(",", items);
  }
}
