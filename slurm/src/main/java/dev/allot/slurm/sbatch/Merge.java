package dev.allot.slurm.sbatch;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Given;
import dev.allot.slurm.values.NodeRange;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A script's directives under any layers that outrank them. */
final class Merge {
  /** Options that act on the sbatch command itself, and so mean nothing in a script. */
  private static final List<String> COMMAND_ONLY = List.of("wrap", "help", "usage", "version");

  private final SubmitJobRequest.Builder request;
  private final List<Layer> layers;
  private final List<String> warnings = new ArrayList<>();

  /**
   * Fills the request's unset fields from the layers, strongest first, and then from its script.
   */
  Merge(SubmitJobRequest typed, List<Layer> stronger, ZonedDateTime now) {
    Script script = Script.read(typed.getScript());
    Layer directives = script.directives();
    request = typed.toBuilder().setScript(script.text());
    layers = Stream.concat(stronger.stream(), Stream.of(directives)).toList();
    List<String> unsupported = new ArrayList<>();
    for (Layer layer : layers) {
      unsupported.addAll(layer.fill(request, now));
      warnings.addAll(layer.warnings());
    }
    Arguments.refuse(unsupported);
    warnings.addAll(script.warnings());
    if (get("ignore-pbs").isEmpty()) {
      script.foreignWarning().ifPresent(warnings::add);
    }
    for (String name : COMMAND_ONLY) {
      directives
          .get(name)
          .ifPresent(
              given -> warn(given.word().locate("--" + name + " has no effect in a script")));
    }
    if (request.getResources().hasSwitchWait()
        && !request.getResources().hasSwitches()
        && !typed.getResources().hasSwitchWait()) {
      warn("SBATCH_WAIT4SWITCH has no effect without --switches");
      request.getResourcesBuilder().clearSwitchWait();
    }
    if (!typed.hasWorkDir() && request.hasWorkDir()) {
      request.setWorkDir(resolve(typed.getSubmitDir(), request.getWorkDir()));
    }
    if (!typed.getResources().hasNodes() || !typed.getResources().hasTasks()) {
      lowerNodesToTasks();
    }
  }

  SubmitJobRequest.Builder request() {
    return request;
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  /** The use of an option that wins. */
  Optional<Given> get(String name) {
    return layers.stream().flatMap(layer -> layer.get(name).stream()).findFirst();
  }

  /** The use of an option in the script itself. */
  Optional<Given> directive(String name) {
    return layers.getLast().get(name);
  }

  private void lowerNodesToTasks() {
    ResourceRequest size = request.getResources();
    if (size.getTasks() > 0 && size.getNodes() > size.getTasks()) {
      warn(
          "cannot run "
              + size.getTasks()
              + " tasks on "
              + size.getNodes()
              + " nodes, so --nodes is lowered to "
              + size.getTasks());
      request.getResourcesBuilder().setNodes(size.getTasks());
    }
    if (size.getTasks() > 0 && size.getMaxNodes() > size.getTasks()) {
      new NodeRange(Math.max(1, request.getResources().getNodes()), size.getTasks())
          .setOn(request.getResourcesBuilder());
    }
  }

  private static String resolve(String base, String directory) {
    if (base.isEmpty() || directory.startsWith("/")) {
      return directory;
    }
    if (directory.equals(".")) {
      return base;
    }
    return base
        + (base.endsWith("/") ? "" : "/")
        + (directory.startsWith("./") ? directory.substring(2) : directory);
  }
}
