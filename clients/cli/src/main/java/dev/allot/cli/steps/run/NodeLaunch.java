package dev.allot.cli.steps.run;

import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.pmi.MpiServices;
import dev.allot.cli.steps.port.StepFrame;
import dev.allot.cli.steps.streams.StepOutput;
import dev.allot.cli.steps.streams.XDisplay;
import dev.allot.slurm.launch.Apptainer;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.tasks.NodeDevices;
import dev.allot.slurm.submit.tasks.NodeTasks;
import dev.allot.slurm.submit.tasks.World;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds the message that tells one node to start its tasks of a step.
 *
 * @param origin this host's end of the connection that holds the step
 * @param commands for each component, the command of each of its ranks, or one for all
 */
record NodeLaunch(
    Shell shell,
    World world,
    MpiServices mpi,
    InetSocketAddress origin,
    List<String> directories,
    List<List<List<String>>> commands) {
  private static final String NOTHING = "/dev/null";

  byte[] of(World.Member member, NodeDevices node, Optional<XDisplay> display) {
    StepOptions options = member.step().options();
    String directory = directories.get(member.component());
    NodeTasks tasks = new NodeTasks(world, member, node);
    if (tasks.isUnbindable() && member.index() == 0) {
      shell.warn("tasks are not bound: " + member.node() + " does not have its CPUs to itself");
    }
    tasks.remarks().forEach(shell.err()::println);
    int umask =
        Optional.ofNullable(shell.environment().get("SLURM_UMASK"))
            .filter(
                text ->
                    text.matches("0?[0-7]{1,3}")
                        && !shell.environment().containsKey("SLURM_STEP_ID"))
            .map(text -> Integer.parseInt(text, 8))
            .orElse(shell.process().umask().orElse(022));
    Map<String, String> variables = tasks.common(shell.environment(), umask);
    String host = origin.getAddress().getHostAddress();
    String port = Integer.toString(origin.getPort());
    variables.putAll(
        Map.of(
            "PWD",
            directory,
            "SLURM_LAUNCH_NODE_IPADDR",
            host,
            "SLURM_SRUN_COMM_HOST",
            host,
            "SLURM_SRUN_COMM_PORT",
            port,
            "SLURM_STEP_LAUNCHER_PORT",
            port,
            "SRUN_DEBUG",
            "3"));

    List<String> fields =
        new ArrayList<>(
            List.of(
                "step=" + member.step().number(),
                "work_dir=" + directory,
                "umask=" + umask,
                "limit_ms=" + options.limit().toMillis(),
                "append=" + (options.streams().append() ? 1 : 0),
                "unbuffered=" + (options.streams().unbuffered() ? 1 : 0)));
    fields.addAll(mpi.offer(member, node, variables));
    ResourceLimit.carried(shell.process().softLimits(), options.propagate(), shell.environment())
        .forEach((name, amount) -> fields.add("ulimit." + name + "=" + amount));
    options.taskProlog().ifPresent(program -> fields.add("task_prolog=" + program));
    options.taskEpilog().ifPresent(program -> fields.add("task_epilog=" + program));
    display.ifPresent(
        own ->
            fields.addAll(
                List.of(
                    "x11_folder=" + node.variables().getOrDefault("TMPDIR", "/tmp"),
                    "x11_authority=" + HexFormat.of().formatHex(own.authority().toByteArray()))));
    List<String> wrapper =
        options.image().isEmpty()
            ? List.of()
            : enterImage(options.image(), node, directory, variables, tasks.own(0));
    variables.forEach((name, value) -> fields.add("env=" + name + "=" + value));
    List<List<String>> own = commands.get(member.component());
    if (own.size() == 1) {
      addCommand(fields, wrapper, own.getFirst());
    }
    for (int local = 0; local < member.ranks().size(); local++) {
      fields.add("task=" + local);
      Stream.of(tasks.own(local), mpi.offer(member.ranks().get(local)))
          .forEach(more -> more.forEach((name, value) -> fields.add("env=" + name + "=" + value)));
      if (!tasks.threads(local).isEmpty()) {
        fields.add(
            "cpus="
                + tasks.threads(local).stream()
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(",")));
      }
      if (own.size() > 1) {
        addCommand(fields, wrapper, own.get(member.part().ranks().get(local)));
      }
      fields.addAll(streams(member, local));
    }
    return StepFrame.fields(fields);
  }

  /**
   * Adds what Apptainer needs to the variables of all tasks, and returns the words before their
   * command.
   */
  private static List<String> enterImage(
      String image,
      NodeDevices node,
      String directory,
      Map<String, String> common,
      Map<String, String> ofFirstTask) {
    // Apptainer may give each rank a user namespace, from which it cannot read another's memory.
    Apptainer.MPI_DEFAULTS.forEach(common::putIfAbsent);
    if (!node.apptainer().isEmpty()) {
      // It looks there for the programs beside it, and the caller's PATH may be that of an image.
      common.merge(
          "PATH",
          Path.of(node.apptainer()).resolveSibling("").toString(),
          (own, more) -> own + ":" + more);
    }
    Map<String, String> all = new HashMap<>(common);
    all.putAll(ofFirstTask);
    return Apptainer.words(
        node.apptainer(), image, List.of(directory, common.getOrDefault("TMPDIR", "")), all);
  }

  private static void addCommand(List<String> fields, List<String> wrapper, List<String> command) {
    Stream.concat(wrapper.stream(), command.stream()).forEach(word -> fields.add("arg=" + word));
  }

  private List<String> streams(World.Member member, int local) {
    StepOptions.Streams streams = member.step().options().streams();
    int rank = member.ranks().get(local);
    if (streams.terminal()) {
      return rank == 0
          ? List.of("terminal=" + shell.process().attendant().setRaw(false))
          : Stream.of("stdin", "stdout", "stderr").map(name -> name + "_path=" + NOTHING).toList();
    }
    List<String> fields = new ArrayList<>();
    if (!streams.reachesTask(rank)) {
      fields.add(
          "stdin_path="
              + (streams.inputRank().isPresent() ? NOTHING : member.path(streams.input(), local)));
    }
    Map.of("stdout_path=", streams.output(), "stderr_path=", streams.errors())
        .forEach(
            (key, pattern) -> {
              if (FilePattern.variesByTask(pattern)) {
                fields.add(key + member.path(pattern, local));
              } else if (StepOutput.namesTask(pattern, world)
                  && Integer.parseInt(pattern) != rank) {
                fields.add(key + NOTHING);
              }
            });
    return fields;
  }
}
