package dev.allot.slurm.submit.steps;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.submit.sbatch.GpuOptions;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.Distribution;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.NodeRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a step asks of its job. A count that was not given is 0.
 *
 * @param size its counts, memory, GPUs and generic resources
 * @param required with the arbitrary distribution, the node of each task
 * @param relative the index of the job's node at which it begins, or -1
 */
public record StepRequest(
    ResourceRequest size,
    List<String> required,
    List<String> excluded,
    int relative,
    Distribution distribution,
    int tasksPerGpu,
    Extent extent,
    boolean overlap) {
  public static final int MAX_TASKS = 1 << 18;

  /** How many steps of a job are kept for sacct. */
  public static final int MAX_RECORDED = 25_000;

  /** Which of the job's CPUs on its nodes a step may use. */
  public enum Extent {
    /** Its own, and those that no other step holds. */
    OWN_AND_FREE,
    /** It holds all that are free, since its tasks may be bound to any of them. */
    FREE,
    /** Only its own. */
    EXACT,
    /** It holds them all, and all the GPUs. */
    WHOLE
  }

  /** Reads the options. The function gives the text of a file of nodes. */
  public static StepRequest of(
      Arguments arguments, Map<String, String> environment, UnaryOperator<String> files) {
    Distribution distribution =
        arguments
            .value(
                text ->
                    Distribution.parse(text, environment.getOrDefault("SLURM_DIST_PLANESIZE", "")),
                "distribution")
            .orElse(Distribution.UNSET);
    List<String> required =
        arguments
            .value(text -> hosts(text, files), "nodelist")
            .or(() -> arguments.value(file -> hostsIn(file, files), "nodefile"))
            .orElse(List.of());
    String hostFile = environment.getOrDefault("SLURM_HOSTFILE", "");
    if (required.isEmpty() && !hostFile.isEmpty()) {
      required = hostsIn(hostFile, files);
      distribution = distribution.withNodes(Distribution.Order.ARBITRARY);
    }
    if (distribution.nodes() == Distribution.Order.ARBITRARY && required.isEmpty()) {
      throw new RefusalException(
          "--distribution=arbitrary needs the node of each task; set SLURM_HOSTFILE, or give --nodelist");
    }
    List<String> excluded =
        arguments.value(text -> hosts(text, files), "exclude").orElse(List.of());
    if (arguments.has("relative") && !(required.isEmpty() && excluded.isEmpty())) {
      throw new RefusalException(
          "-r,--relative not allowed with -w,--nodelist or -x,--exclude; remove one");
    }
    return new StepRequest(
        size(arguments),
        required,
        excluded,
        arguments.value(text -> Counts.parse(text, 0), "relative").orElse(-1),
        distribution,
        count(arguments, "ntasks-per-gpu"),
        extent(arguments),
        arguments.has("overlap") || arguments.has("external-launcher"));
  }

  /** The request for a step that takes all of the allocation that srun made for it. */
  public StepRequest ofWholeJob() {
    ResourceRequest.Builder kept = ResourceRequest.newBuilder();
    if (isArbitrary() && size.hasTasks()) {
      kept.setTasks(size.getTasks());
    }
    if (size.hasCpusPerTask()) {
      kept.setCpusPerTask(size.getCpusPerTask());
    }
    return new StepRequest(
        kept.build(),
        isArbitrary() ? required : List.of(),
        List.of(),
        -1,
        distribution,
        tasksPerGpu,
        extent == Extent.EXACT && size.hasCpusPerTask() ? extent : Extent.OWN_AND_FREE,
        overlap);
  }

  public boolean isArbitrary() {
    return distribution.nodes() == Distribution.Order.ARBITRARY;
  }

  /** With the arbitrary distribution, the node of each task. A short list is used again. */
  public List<String> nodeOfEachTask() {
    int tasks = size.hasTasks() ? size.getTasks() : required.size();
    return IntStream.range(0, Math.min(tasks, MAX_TASKS + 1))
        .mapToObj(rank -> required.get(rank % required.size()))
        .toList();
  }

  private static Extent extent(Arguments arguments) {
    if (arguments.has("whole") && arguments.has("exact")) {
      throw new RefusalException("--exact and --whole are mutually exclusive; remove one");
    }
    if (arguments.has("overlap") && arguments.has("exclusive")) {
      throw new RefusalException("--exclusive and --overlap are mutually exclusive; remove one");
    }
    if (arguments.has("whole") || arguments.has("external-launcher")) {
      return Extent.WHOLE;
    }
    if (Stream.of("exact", "exclusive", "cpus-per-task", "cpus-per-gpu").anyMatch(arguments::has)) {
      return Extent.EXACT;
    }
    return Set.of("", "none").contains(StepOptions.binding(arguments).cpus().type())
        ? Extent.OWN_AND_FREE
        : Extent.FREE;
  }

  private static ResourceRequest size(Arguments arguments) {
    ResourceRequest.Builder size = ResourceRequest.newBuilder();
    arguments.value(NodeRange::parse, "nodes").ifPresent(range -> range.setOn(size));
    set(count(arguments, "ntasks"), size::setTasks);
    set(count(arguments, "ntasks-per-node", "tasks-per-node"), size::setTasksPerNode);
    set(count(arguments, "cpus-per-task"), size::setCpusPerTask);
    set(count(arguments, "cpus-per-gpu"), size::setCpusPerGpu);
    size.setOvercommit(arguments.has("overcommit"));
    Map<String, GivenOption> gpus = new LinkedHashMap<>();
    for (GivenOption given : arguments.options()) {
      try {
        switch (given.name()) {
          case "mem" -> size.setMemoryPerNodeMib(Memory.parseMib(given.value()));
          case "mem-per-cpu" -> size.setMemoryPerCpuMib(Memory.parseMib(given.value()));
          case "mem-per-gpu" -> size.setMemoryPerGpuMib(Memory.parseMib(given.value()));
          case "gres", "gpus", "gpus-per-node", "gpus-per-task" -> {
            Map<String, Long> generic = GpuOptions.generic(given);
            size.putAllGenericResources(generic);
            if (generic.isEmpty() || GpuOptions.parse(given).getCount() > 0) {
              gpus.put(given.name(), given);
            }
          }
          default -> {}
        }
      } catch (SyntaxException e) {
        throw given.explain(e);
      }
    }
    if (!gpus.isEmpty()
        && !GpuOptions.combine(gpus.values().stream().map(GpuOptions::parse).toList(), size)) {
      throw new RefusalException(
          gpus.values().stream().map(given -> given.label("")).collect(Collectors.joining(" and "))
              + " disagree with each other or with the count of nodes or tasks; keep one");
    }
    return size.build();
  }

  private static void set(int count, IntConsumer field) {
    if (count > 0) {
      field.accept(count);
    }
  }

  private static int count(Arguments arguments, String... names) {
    return arguments.value(text -> Counts.parse(text, 1), names).orElse(0);
  }

  private static List<String> hosts(String text, UnaryOperator<String> files) {
    return text.contains("/") ? hostsIn(text, files) : HostList.expand(text);
  }

  /** A name may be followed by how often it counts, as in "n1*4". */
  private static List<String> hostsIn(String file, UnaryOperator<String> files) {
    List<String> names = new ArrayList<>();
    for (String word :
        JobSelection.split(List.of(files.apply(file).replaceAll("\uFEFF|#.*", "")))) {
      String[] parts = word.split("\\*", 2);
      int times = parts.length == 1 ? 1 : Counts.parse(parts[1], 1);
      for (String name : word.isEmpty() ? List.<String>of() : HostList.expand(parts[0])) {
        if (times > MAX_TASKS - names.size()) {
          throw new RefusalException(
              "%s names over %,d nodes; name fewer"
                  .formatted(SyntaxException.quote(file), MAX_TASKS));
        }
        names.addAll(Collections.nCopies(times, name));
      }
    }
    if (names.isEmpty()) {
      throw new RefusalException(
          SyntaxException.quote(file) + " names no node; write one on each line");
    }
    return names;
  }
}
