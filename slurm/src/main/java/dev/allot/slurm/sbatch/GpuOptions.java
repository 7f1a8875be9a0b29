package dev.allot.slurm.sbatch;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Given;
import dev.allot.slurm.values.Counts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The four ways to ask for GPUs, which come down to one request. */
final class GpuOptions {
  private static final Pattern TYPE = Pattern.compile("[\\w.+-]++");
  private static final Pattern COUNT = Pattern.compile("[+-]?[\\d.]*+[kK]?");

  private GpuOptions() {}

  /** Reads one of the options. Empty if it names several kinds, or something other than GPUs. */
  static Optional<GpuRequest> parse(Given given) {
    String text = given.value();
    if (text.contains(",")) {
      return Optional.empty();
    }
    List<String> fields = new ArrayList<>(List.of(text.split(":", -1)));
    if (given.name().equals("gres")) {
      if (text.equalsIgnoreCase("none")) {
        return Optional.of(GpuRequest.getDefaultInstance());
      }
      if (!fields.removeFirst().equals("gpu")) {
        return Optional.empty();
      }
    }
    int count =
        !fields.isEmpty() && COUNT.matcher(fields.getLast()).matches()
            ? Counts.parse(fields.removeLast(), 0)
            : 1;
    if (fields.size() > 1 || !fields.stream().allMatch(TYPE.asMatchPredicate())) {
      throw new SyntaxException(
          "cannot read " + SyntaxException.quote(text) + "; write " + given.option().synopsis());
    }
    GpuScope scope =
        switch (given.name()) {
          case "gpus" -> GpuScope.GPU_SCOPE_JOB;
          case "gpus-per-task" -> GpuScope.GPU_SCOPE_TASK;
          default -> GpuScope.GPU_SCOPE_NODE;
        };
    return Optional.of(
        GpuRequest.newBuilder()
            .setCount(count)
            .setType(String.join("", fields))
            .setPer(scope)
            .build());
  }

  /** The request that says what all of these do, or empty if they ask for different things. */
  static Optional<GpuRequest> agree(Collection<GpuRequest> requests, ResourceRequest size) {
    if (requests.stream()
            .map(request -> request.getType() + ":" + total(request, size))
            .distinct()
            .count()
        > 1) {
      return Optional.empty();
    }
    return requests.stream().min(Comparator.comparing(GpuRequest::getPer));
  }

  /** The GPUs of the whole job, on one node unless the size says otherwise. */
  private static double total(GpuRequest request, ResourceRequest size) {
    double nodes = Math.max(1, size.getNodes());
    double tasks = size.hasTasks() ? size.getTasks() : nodes * Math.max(1, size.getTasksPerNode());
    return request.getCount()
        * switch (request.getPer()) {
          case GPU_SCOPE_JOB -> 1;
          case GPU_SCOPE_TASK -> tasks;
          case GPU_SCOPE_NODE, GPU_SCOPE_UNSPECIFIED, UNRECOGNIZED -> nodes;
        };
  }
}
