package dev.allot.cli.steps;

import dev.allot.cli.shell.Shell;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.StepOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the message that tells one node to start its tasks of a step. */
final class NodeLaunch {
  private static final String NOTHING = "/dev/null";

  private NodeLaunch() {}

  static byte[] of(PlacedStep step, int part, Shell shell, Path directory, StepLink.Frame ready) {
    Map<String, String> caller = shell.environment();
    StepOptions options = step.options();
    int umask = Integer.parseInt(System.getProperty("allot.umask", "022").strip(), 8);
    Map<String, String> devices =
        ready.values("env").stream()
            .map(entry -> entry.split("=", 2))
            .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1]));
    Map<String, String> ofNode = step.nodeVariables(part, caller, devices, umask);
    ofNode.put("PWD", RawPaths.text(directory));
    List<String> fields = new ArrayList<>();
    fields.add("step=" + step.number());
    fields.add("work_dir=" + RawPaths.text(directory));
    ResourceLimit.carried(shell.process().softLimits(), options.propagate(), caller)
        .forEach((name, amount) -> fields.add("ulimit." + name + "=" + amount));
    fields.add("umask=" + umask);
    fields.add("append=" + (options.append() ? 1 : 0));
    fields.add("pmi=" + (options.pmi() ? 1 : 0));
    options.command().forEach(word -> fields.add("arg=" + word));
    ofNode.forEach((name, value) -> fields.add("env=" + name + "=" + value));
    List<Integer> ranks = step.layout().parts().get(part).ranks();
    for (int local = 0; local < ranks.size(); local++) {
      fields.add("task=" + local);
      step.taskVariables(part, local, ofNode)
          .forEach((name, value) -> fields.add("env=" + name + "=" + value));
      int rank = ranks.get(local);
      if (options.terminal()) {
        fields.addAll(
            rank == 0
                ? List.of("terminal=" + RawTerminal.size())
                : Stream.of("stdin", "stdout", "stderr")
                    .map(name -> name + "_path=" + NOTHING)
                    .toList());
      } else if (!takesInput(options, rank)) {
        fields.add(
            "stdin_path="
                + (options.inputRank().isPresent()
                    ? NOTHING
                    : step.path(options.input(), part, local)));
      }
      if (FilePattern.variesByTask(options.output())) {
        fields.add("stdout_path=" + step.path(options.output(), part, local));
      }
      if (FilePattern.variesByTask(options.errors())) {
        fields.add("stderr_path=" + step.path(options.errors(), part, local));
      }
    }
    return StepLink.fields(fields);
  }

  /** Whether a task reads srun's own input. */
  static boolean takesInput(StepOptions options, int rank) {
    return options.terminal()
        ? rank == 0
        : options.input().equalsIgnoreCase("all") || options.inputRank().orElse(-1) == rank;
  }
}
