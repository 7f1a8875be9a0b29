package dev.allot.cli.steps;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Job;
import dev.allot.cli.shell.Attendant;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.cli.steps.port.JobNode;
import dev.allot.cli.steps.port.JobPorts;
import dev.allot.cli.steps.port.StepBooking;
import dev.allot.cli.steps.run.RunOptions;
import dev.allot.cli.steps.run.StepRun;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Components;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.submit.steps.MultiProgram;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.SrunOptions;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.steps.StepRequest;
import dev.allot.slurm.submit.steps.StepVariables;
import dev.allot.slurm.submit.tasks.World;
import dev.allot.slurm.values.ArraySpec;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Takes an srun from its options to its running step, in a job that exists.
 *
 * @param shell the caller's, with the job's variables
 * @param job the job or, of a heterogeneous job, its leader
 */
public record StepLauncher(Shell shell, JobPorts job, Consumer<String> notes) {
  /**
   * One component of the step.
   *
   * @param group the component of a heterogeneous job in which it runs
   */
  private record Part(int group, Arguments arguments, StepBooking.Wish wish) {}

  /**
   * Returns srun's exit status.
   *
   * @param typed the options and the command of each component
   * @param environment the variables that stand for further options
   */
  public int run(List<Arguments> typed, Map<String, String> environment)
      throws InterruptedException {
    Map<Integer, JobPorts> groups = new TreeMap<>();
    List<Part> parts = new ArrayList<>();
    for (int index = 0; index < typed.size(); index++) {
      for (int group : groups(typed.get(index), index)) {
        Job of = groups.computeIfAbsent(group, job::component).job();
        Arguments arguments = StepVariables.inJob(typed.get(index), environment, of);
        if (!of.getContainerImage().isEmpty()) {
          arguments = arguments.after(option("--container-image=" + of.getContainerImage()));
        }
        parts.add(
            new Part(
                group,
                arguments,
                wish(
                    shell,
                    arguments,
                    environment,
                    of.getResources().hasTasks() || of.getResources().hasTasksPerNode())));
      }
    }
    return run(groups, parts, InteractiveJob.longestWait(Components.joined(typed)));
  }

  /** For the job that srun has made for these components, each of which takes all of its part. */
  public int runWhole(List<Arguments> components, List<StepBooking.Wish> wishes)
      throws InterruptedException {
    Map<Integer, JobPorts> groups = new TreeMap<>();
    List<Part> parts = new ArrayList<>();
    for (int index = 0; index < components.size(); index++) {
      groups.put(index, job.component(index));
      StepBooking.Wish wish = wishes.get(index);
      parts.add(
          new Part(
              index,
              components.get(index),
              new StepBooking.Wish(wish.request().ofWholeJob(), wish.options().withoutLimit())));
    }
    return run(groups, parts, Optional.empty());
  }

  /**
   * Reads one component's options. Unless its tasks are counted already, a file of programs counts
   * them.
   */
  public static StepBooking.Wish wish(
      Shell shell, Arguments arguments, Map<String, String> environment, boolean counted) {
    UnaryOperator<String> files = file -> TextFiles.settings(file, shell);
    StepOptions options = StepOptions.of(arguments, files);
    int named = counted ? 0 : options.programs().map(MultiProgram::leastTasks).orElse(0);
    return new StepBooking.Wish(
        StepRequest.of(
            named > 1 && !arguments.has("ntasks-per-node")
                ? arguments.after(option("--ntasks=" + named))
                : arguments,
            environment,
            files),
        options);
  }

  private List<Integer> groups(Arguments arguments, int index) {
    List<Integer> groups =
        arguments
            .value(list -> ArraySpec.parse(list).indices().stream().boxed().toList(), "het-group")
            .orElse(List.of(job.components() > 1 ? index : 0));
    if (groups.getLast() >= job.components()) {
      throw new RefusalException(
          job.components() == 1
              ? "--het-group needs a heterogeneous job, which job %s is not; leave it out"
                  .formatted(job.job().getId())
              : "Attempt to run a job step with het group value of %d, but the job allocation has maximum value of %d"
                  .formatted(groups.getLast(), job.components() - 1));
    }
    return groups;
  }

  private int run(Map<Integer, JobPorts> groups, List<Part> parts, Optional<Duration> longestWait)
      throws InterruptedException {
    Arguments all = Components.joined(parts.stream().map(Part::arguments).toList());
    RunOptions options = RunOptions.of(all);
    List<StepBooking> bookings = new ArrayList<>();
    int status;
    try {
      Map<Integer, Iterator<PlacedStep>> placed = new HashMap<>();
      // In the order of the components, so that no two steps each hold what the other waits for.
      for (Map.Entry<Integer, JobPorts> group : groups.entrySet()) {
        bookings.add(
            StepBooking.await(
                group.getValue(),
                parts.stream()
                    .filter(part -> part.group() == group.getKey())
                    .map(Part::wish)
                    .toList(),
                new StepBooking.Patience(longestWait, notes)));
        placed.put(group.getKey(), bookings.getLast().steps().iterator());
      }
      World world =
          new World(
              parts.stream().map(part -> requireNonNull(placed.get(part.group())).next()).toList());
      status = launch(world, bookings, groups, parts, all, options);
    } finally {
      bookings.forEach(StepBooking::close);
    }
    runHere("epilog", all);
    return status;
  }

  private int launch(
      World world,
      List<StepBooking> bookings,
      Map<Integer, JobPorts> groups,
      List<Part> parts,
      Arguments all,
      RunOptions options)
      throws InterruptedException {
    try {
      List<String> directories =
          parts.stream()
              .map(
                  part ->
                      RawText.resolve(
                          shell.process().attendant().directory(),
                          part.arguments().last("chdir").orElse("")))
              .toList();
      List<List<List<String>>> commands = new ArrayList<>();
      for (Part part : parts) {
        commands.add(
            commands(
                world.steps().get(commands.size()),
                part.arguments(),
                requireNonNull(groups.get(part.group())),
                directories.get(commands.size())));
      }
      runHere("prolog", all);
      return StepRun.run(shell, new StepRun.Plan(world, bookings, directories, commands, options));
    } catch (CommandException | SyntaxException e) {
      for (StepBooking booking : bookings) {
        booking.end(List.of("status=" + CommandException.FAILED));
      }
      throw e;
    }
  }

  private List<List<String>> commands(
      PlacedStep step, Arguments arguments, JobPorts ports, String directory)
      throws InterruptedException {
    StepOptions options = step.options();
    if (options.programs().isPresent()) {
      return options.programs().get().commands(step.layout().taskCount());
    }
    List<String> command = new ArrayList<>(options.command());
    if (arguments.has("bcast")) {
      String given = arguments.last("bcast").orElse("");
      String program = find(command.getFirst());
      String copy =
          RawText.resolve(
              directory,
              given.isEmpty()
                  ? "slurm_bcast_" + step.name()
                  : given.endsWith("/")
                      ? given + program.substring(program.lastIndexOf('/') + 1)
                      : given);
      new Broadcast(shell, true, false)
          .send(
              program,
              copy,
              step.layout().parts().stream()
                  .map(part -> new JobNode(ports, part.share()))
                  .toList());
      command.set(0, copy);
    }
    return List.of(command);
  }

  /** The caller's file that a command's first word stands for. */
  private String find(String program) {
    for (String folder :
        program.contains("/")
            ? new String[0]
            : shell.environment().getOrDefault("PATH", "").split(":", -1)) {
      try {
        shell.process().read(folder + "/" + program, 1);
        return folder + "/" + program;
      } catch (IOException _) {
        // It is in a later folder, or else in the working directory.
      }
    }
    return program;
  }

  /**
   * As in Slurm, the program gets the step's command as its arguments, and its status is ignored.
   */
  private void runHere(String option, Arguments all) throws InterruptedException {
    Optional<String> program = StepOptions.program(all, option);
    if (program.isPresent()) {
      Attendant caller = shell.process().attendant();
      caller.run(
          caller.directory(),
          Stream.concat(Stream.of(program.get()), all.operands().stream().map(Argument::text))
              .toList(),
          shell.environment());
    }
  }

  private static List<GivenOption> option(String word) {
    return SrunOptions.SRUN.parse(Argument.ofCommandLine(List.of(word))).options();
  }
}
