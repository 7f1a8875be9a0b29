package dev.allot.slurm.submit.sbatch;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.FeatureSpec;
import dev.allot.slurm.values.NodeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Works out a job's nodes, tasks and GPUs where several options together decide them. */
final class SizeResolver {
  private static final List<String> GPU_OPTIONS =
      List.of("gres", "gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket");

  private final MergedOptions mergedOptions;
  private final ResourceRequest.Builder size;

  private SizeResolver(MergedOptions mergedOptions) {
    this.mergedOptions = mergedOptions;
    size = mergedOptions.request().getResourcesBuilder();
  }

  /** What a request has set in its own fields stays as it is. */
  static void apply(MergedOptions mergedOptions, ResourceRequest typed) {
    SizeResolver sizing = new SizeResolver(mergedOptions);
    mergedOptions.get("ntasks-per-gpu").ifPresent(sizing::requireAlone);
    if (!typed.hasGpus()) {
      sizing.gpus();
    }
    mergedOptions.get("ntasks-per-gpu").ifPresent(sizing::tasksPerGpu);
    sizing.tasksOfHardware();
    if (typed.getGenericResourcesCount() == 0) {
      sizing.genericResources();
    }
    if (!typed.hasNodes()) {
      sizing.width();
    }
    if (!typed.hasNodes() || !typed.hasTasks()) {
      sizing.lowerNodesToTasks();
    }
  }

  private void gpus() {
    List<GpuRequest> requests = new ArrayList<>();
    List<String> labels = new ArrayList<>();
    for (String name : GPU_OPTIONS) {
      GivenOption given = mergedOptions.get(name).orElse(null);
      if (given != null && !asksOnlyForOthers(given)) {
        GpuRequest request = GpuOptions.parse(given);
        requests.add(name.equals("gpus-per-socket") ? onSockets(request, given) : request);
        labels.add(given.label(""));
      }
    }
    if (requests.isEmpty()) {
      return;
    }
    if (!GpuOptions.combine(requests, size)) {
      throw new RefusalException(
          String.join(" and ", labels)
              + " disagree with each other or with the count of nodes or tasks; keep one",
          RejectionWords.GRES);
    }
    if (requests.stream()
            .filter(one -> one.getPer() == GpuScope.GPU_SCOPE_NODE)
            .map(GpuRequest::getCount)
            .distinct()
            .count()
        > 1) {
      mergedOptions.warn(
          String.join(" and ", labels) + " give different counts for a node; the largest is used");
    }
    if (size.getGpus().getPer() == GpuScope.GPU_SCOPE_TASK
        && !size.hasTasks()
        && !size.hasTasksPerNode()
        && !size.hasNodes()) {
      throw lacking(mergedOptions.get("gpus-per-task").orElseThrow(), "--ntasks or --gpus");
    }
  }

  private void genericResources() {
    mergedOptions.get("gres").map(GpuOptions::generic).ifPresent(size::putAllGenericResources);
    mergedOptions
        .get("tres-per-task")
        .map(GpuOptions::generic)
        .orElse(Map.of())
        .forEach(
            (key, amount) ->
                size.putGenericResources(
                    key,
                    Math.max(
                        size.getGenericResourcesOrDefault(key, 0),
                        (long) ((double) amount * GpuOptions.tasksOnEachNode(size)))));
  }

  private GpuRequest onSockets(GpuRequest request, GivenOption given) {
    int sockets = hardware(0);
    if (sockets == 0) {
      throw lacking(given, "--sockets-per-node");
    }
    GpuRequest.Builder all = request.toBuilder().setCount(product(request.getCount(), sockets));
    request.getTypesMap().forEach((type, count) -> all.putTypes(type, product(count, sockets)));
    return all.build();
  }

  private static boolean asksOnlyForOthers(GivenOption given) {
    return GpuOptions.parse(given).getCount() == 0 && !GpuOptions.generic(given).isEmpty();
  }

  private void requireAlone(GivenOption given) {
    for (String other : List.of("gpus-per-task", "gpus-per-socket", "ntasks-per-node")) {
      mergedOptions
          .get(other)
          .ifPresent(
              rival -> {
                throw new RefusalException(
                    rival
                        .word()
                        .locate(
                            "--"
                                + other
                                + " is mutually exclusive with "
                                + given.label("")
                                + "; remove one"));
              });
    }
  }

  private void tasksPerGpu(GivenOption given) {
    int each = OptionValues.count(given, 1);
    GpuRequest gpus = size.getGpus();
    if (gpus.getCount() == 0) {
      if (!size.hasTasks() || size.getTasks() % each != 0) {
        throw lacking(given, "GPUs, or --ntasks with a multiple of it");
      }
      size.setGpus(
          GpuRequest.newBuilder().setCount(size.getTasks() / each).setPer(GpuScope.GPU_SCOPE_JOB));
    } else if (gpus.getPer() != GpuScope.GPU_SCOPE_JOB) {
      size.setTasksPerNode(product(gpus.getCount(), each));
    } else if (!size.hasTasks()) {
      size.setTasks(product(gpus.getCount(), each));
    } else if (size.getTasks() != product(gpus.getCount(), each)) {
      throw lacking(given, "--ntasks to be that many for each GPU, or left out");
    }
  }

  /**
   * As in Slurm, a job of known width that gives no count of tasks has one for each thread named.
   */
  private void tasksOfHardware() {
    if (size.hasTasks()
        || size.hasTasksPerNode()
        || size.hasMaxNodes()
        || !(size.hasNodes() || mergedOptions.get("extra-node-info").isPresent())) {
      return;
    }
    int each = 1;
    for (int level = 0; level < 3; level++) {
      each = product(each, Math.max(1, hardware(level)));
    }
    if (each > 1) {
      size.setTasks(product(each, Math.max(1, size.getNodes())));
      mergedOptions.warn(
          "the job has "
              + size.getTasks()
              + " tasks, one for each socket, core or thread named; --ntasks sets another count");
    }
  }

  /** The count of sockets (0), cores (1) or threads (2), or 0 if it is not given. */
  private int hardware(int level) {
    Optional<GivenOption> own =
        mergedOptions.get(
            List.of("sockets-per-node", "cores-per-socket", "threads-per-core").get(level));
    if (own.isPresent()) {
      return OptionValues.count(own.get(), 1);
    }
    String[] all =
        mergedOptions.get("extra-node-info").map(GivenOption::value).orElse("*").split(":", -1);
    return level >= all.length || all[level].equals("*")
        ? 0
        : Integer.parseInt(all[level].split("-", -1)[0]);
  }

  private void width() {
    if (mergedOptions.get("use-min-nodes").isPresent() && size.hasMaxNodes()) {
      if (size.hasTasks()) {
        size.setFewestNodes(true);
      } else {
        size.clearMaxNodes();
      }
    }
    int counted = countedNodes(size.getConstraint());
    if (counted > 1 && !size.hasNodes() && !size.hasTasks()) {
      size.setNodes(counted);
    }
    if (mergedOptions.get("spread-job").isPresent() && size.hasTasks() && !size.hasNodes()) {
      new NodeRange(1, size.getTasks()).setOn(size);
    }
  }

  private void lowerNodesToTasks() {
    int tasks = size.getTasks();
    if (tasks > 0 && size.getNodes() > tasks) {
      mergedOptions.warn(
          "cannot run "
              + tasks
              + " tasks on "
              + size.getNodes()
              + " nodes, so --nodes is lowered to "
              + tasks);
      size.setNodes(tasks);
    }
    if (tasks > 0 && size.getMaxNodes() > tasks) {
      new NodeRange(Math.max(1, size.getNodes()), tasks).setOn(size);
    }
  }

  private static RefusalException lacking(GivenOption given, String what) {
    return new RefusalException(
        given.word().locate("--" + given.name() + " needs " + what), RejectionWords.GRES);
  }

  static int product(int left, int right) {
    return (int) Math.min(Integer.MAX_VALUE, (long) left * right);
  }

  /**
   * An option has been checked already. A field of the API is refused later, under its own name.
   */
  private static int countedNodes(String constraint) {
    try {
      return FeatureSpec.parse(constraint).counts().stream()
          .mapToInt(FeatureSpec.Count::nodes)
          .sum();
    } catch (SyntaxException _) {
      return 0;
    }
  }
}
