package dev.allot.cli.slurm;

import dev.allot.api.internal.v1.StepPort;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.InteractiveJob;
import dev.allot.cli.steps.StepLauncher;
import dev.allot.cli.steps.port.JobPorts;
import dev.allot.cli.steps.port.StepBooking;
import dev.allot.cli.steps.run.RunOptions;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Components;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.submit.steps.SrunOptions;
import dev.allot.slurm.submit.steps.StepRequest;
import dev.allot.slurm.submit.steps.StepVariables;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs tasks in the job that it is called from, or else in an allocation of its own. */
final class SrunCommand extends SubmittingCommand {

  SrunCommand(Shell shell) {
    super(
        shell,
        SrunOptions.SRUN,
        "[OPTION]... COMMAND [ARGUMENT]... [: [OPTION]... COMMAND [ARGUMENT]...]...\nRuns a command as parallel tasks, in this job or in a new one.",
        """
        srun -N 2 --ntasks-per-node=4 ./simulation
        srun -n 1 --output=part-%s.txt ./work a &
        srun -c 4 -t 30 --pty bash
        srun --jobid=42 --overlap --pty bash
        """);
  }

  /** A component that names no command has that of the next one. */
  @Override
  List<Arguments> split(List<Argument> words) {
    List<Arguments> parts = new ArrayList<>(Components.ofCommands(table(), words));
    for (int index = parts.size() - 2; index >= 0; index--) {
      if (parts.get(index).operands().isEmpty()) {
        parts.set(
            index, new Arguments(parts.get(index).options(), parts.get(index + 1).operands()));
      }
    }
    return parts;
  }

  @Override
  int execute(Arguments arguments) throws InterruptedException {
    arguments.requireSupported();
    if (arguments.last("mpi").orElse("").equals("list")) {
      shell.out().print("MPI plugin types are...\n\tnone\n\tpmi2\n\tpmix\n");
      return 0;
    }
    Consumer<String> notes = arguments.has("quiet") ? _ -> {} : shell::note;
    Map<String, String> environment = shell.environment();
    Optional<StepPort> port =
        arguments.has("test-only")
            ? Optional.empty()
            : arguments
                .value(id -> JobPorts.ofJob(shell, id), "jobid")
                .or(() -> JobPorts.enclosing(environment));
    if (port.isEmpty()) {
      return runInOwnJob(notes);
    }
    warnOfIgnored(arguments);
    arguments.options().stream()
        .map(GivenOption::name)
        .filter(SrunOptions.JOB_ONLY::contains)
        .distinct()
        .forEach(name -> shell.warn("--" + name + " has no effect on a step, which has its job's"));
    JobPorts job = JobPorts.look(port.get());
    boolean inside = port.get().getCredential().equals(environment.get(JobPorts.CREDENTIAL));
    return new StepLauncher(inside ? shell : shell.withEnvironment(job.inside(shell)), job, notes)
        .run(components, environment);
  }

  private int runInOwnJob(Consumer<String> notes) throws InterruptedException {
    List<Arguments> parts =
        components.stream()
            .map(part -> StepVariables.forNewJob(part, shell.environment()))
            .toList();
    Arguments all = Components.joined(parts);
    if (all.has("het-group")) {
      throw new RefusalException(
          "--het-group names parts of a job that exists; part new ones with ':'");
    }
    warnOfIgnored(all);
    RunOptions _ = RunOptions.of(all);
    List<StepBooking.Wish> wishes =
        parts.stream()
            .map(part -> StepLauncher.wish(shell, part, shell.environment(), false))
            .toList();
    List<Arguments> ofJob =
        IntStream.range(0, parts.size())
            .mapToObj(index -> sized(parts.get(index), wishes.get(index).request()))
            .toList();
    String name = wishes.getFirst().options().name();
    if (all.has("test-only")) {
      return test(InteractiveJob.submitter(shell, ofJob, line, name), shell.client().jobs());
    }
    try (InteractiveJob job = InteractiveJob.await(shell, ofJob, line, name, notes)) {
      job.end(CommandException.FAILED);
      return job.end(
          new StepLauncher(shell.withEnvironment(job.variables()), job.ports(), notes)
              .runWhole(parts, wishes));
    }
  }

  /** The options for a job that has room for the tasks which a file places or counts. */
  private Arguments sized(Arguments part, StepRequest request) {
    if (!request.isArbitrary()) {
      return request.size().hasTasks() && part.has("multi-prog")
          ? part.after(options("--ntasks=" + request.size().getTasks()))
          : part;
    }
    Map<String, Long> tasks =
        request.nodeOfEachTask().stream()
            .collect(
                Collectors.groupingBy(node -> node, LinkedHashMap::new, Collectors.counting()));
    return part.keeping(
            given -> !given.name().matches("n?tasks(-per-node)?|nodes|nodelist|nodefile"))
        .after(
            options(
                "--nodelist=" + HostList.compress(List.copyOf(tasks.keySet())),
                "--nodes=" + tasks.size(),
                "--ntasks-per-node=" + Collections.max(tasks.values())));
  }

  private List<GivenOption> options(String... words) {
    return table().parse(Argument.ofCommandLine(List.of(words))).options();
  }
}
