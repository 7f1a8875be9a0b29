package dev.allot.slurm.submit.sbatch;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.Counts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Turns --gres and the --gpus options into one request for GPUs. */
final class GpuOptions {
  private static final Pattern TYPE = Pattern.compile("[\\w.+-]++");
  private static final Pattern COUNT = Pattern.compile("[+-]?[\\d.]*+[kK]?");

  private GpuOptions() {}

  /** Reads one of the options. */
  static GpuRequest parse(GivenOption givenOption) {
    String text = givenOption.value();
    if (text.contains(",")) {
      throw new RefusalException(
          SyntaxException.quote(text) + " names several kinds; ask for one kind of GPU");
    }
    List<String> fields =
        new ArrayList<>(List.of(text.replaceFirst("^gres[:/]", "").split(":", -1)));
    if (givenOption.name().equals("gres")) {
      if (text.isEmpty() || text.equalsIgnoreCase("none")) {
        return GpuRequest.getDefaultInstance();
      }
      if (!fields.removeFirst().equals("gpu")) {
        throw new RefusalException(
            SyntaxException.quote(text)
                + " is no resource of this cluster; only gpu is, as in gpu:a100:2");
      }
    }
    int count =
        !fields.isEmpty() && COUNT.matcher(fields.getLast()).matches()
            ? Counts.parse(fields.removeLast(), 0)
            : 1;
    if (fields.size() > 1 || !fields.stream().allMatch(TYPE.asMatchPredicate())) {
      throw new SyntaxException(
          "cannot read "
              + SyntaxException.quote(text)
              + "; write "
              + givenOption.option().synopsis());
    }
    GpuScope scope =
        switch (givenOption.name()) {
          case "gpus" -> GpuScope.GPU_SCOPE_JOB;
          case "gpus-per-task" -> GpuScope.GPU_SCOPE_TASK;
          default -> GpuScope.GPU_SCOPE_NODE;
        };
    return GpuRequest.newBuilder()
        .setCount(count)
        .setType(count == 0 ? "" : String.join("", fields))
        .setPer(scope)
        .build();
  }

  /**
   * Sets the one request that does what all of these say, with the count of nodes or tasks that
   * follows from them. False if they contradict each other.
   */
  static boolean combine(Collection<GpuRequest> requests, ResourceRequest.Builder size) {
    long[] counts = new long[GpuScope.GPU_SCOPE_JOB_VALUE + 1];
    String type = "";
    for (GpuRequest request : requests) {
      if (!type.isEmpty() && !request.getType().isEmpty() && !type.equals(request.getType())) {
        return false;
      }
      type = type.isEmpty() ? request.getType() : type;
      counts[request.getPerValue()] = Math.max(counts[request.getPerValue()], request.getCount());
    }
    long perNode = counts[GpuScope.GPU_SCOPE_NODE_VALUE];
    long perTask = counts[GpuScope.GPU_SCOPE_TASK_VALUE];
    long total = counts[GpuScope.GPU_SCOPE_JOB_VALUE];
    if (total > 0 && perNode > 0) {
      if (total % perNode != 0
          || (size.hasNodes()
              && (total / perNode < size.getNodes()
                  || total / perNode > Math.max(size.getNodes(), size.getMaxNodes())))) {
        return false;
      }
      size.setNodes((int) (total / perNode)).clearMaxNodes();
    }
    if (total > 0 && perTask > 0) {
      if (total % perTask != 0 || (size.hasTasks() && size.getTasks() != total / perTask)) {
        return false;
      }
      size.setTasks((int) (total / perTask));
    }
    if (perNode > 0 && perTask > 0) {
      if (perNode % perTask != 0
          || (size.hasTasksPerNode() && size.getTasksPerNode() != perNode / perTask)) {
        return false;
      }
      size.setTasksPerNode((int) (perNode / perTask));
    }
    GpuScope scope =
        perTask > 0
            ? GpuScope.GPU_SCOPE_TASK
            : perNode == 0 && total > 0 ? GpuScope.GPU_SCOPE_JOB : GpuScope.GPU_SCOPE_NODE;
    size.setGpus(
        GpuRequest.newBuilder()
            .setCount((int) counts[scope.getNumber()])
            .setType(type)
            .setPer(scope));
    return true;
  }
}
