package dev.allot.cli.slurm;

import dev.allot.api.internal.v1.StepPort;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.InteractiveJob;
import dev.allot.cli.steps.RawPaths;
import dev.allot.cli.steps.StepRun;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.submit.steps.SrunOptions;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.steps.StepRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs tasks in the job that it is called from, or else in an allocation of its own. */
final class SrunCommand extends SubmittingCommand {

  SrunCommand(Shell shell) {
    super(
        shell,
        SrunOptions.SRUN,
        "[OPTION]... COMMAND [ARGUMENT]...\nRuns a command as parallel tasks, in this job or in a new one.",
        """
        srun -N 2 --ntasks-per-node=4 ./simulation
        srun -n 1 --output=part-%s.txt ./work a &
        srun -c 4 -t 30 --pty bash
        """);
  }

  @Override
  List<Argument> optionsOfVariables() {
    return SrunOptions.ofSrunVariables(shell.environment());
  }

  @Override
  int execute(Arguments arguments) {
    arguments.requireSupported();
    if (arguments.last("mpi").orElse("").equals("list")) {
      shell.out().print("MPI plugin types are...\n\tnone\n\tpmi2\n");
      return 0;
    }
    StepRequest shape = StepRequest.of(arguments);
    StepOptions options = StepOptions.of(arguments, shell.environment());
    warnOfIgnored(arguments);
    if (!arguments.last("cpu-bind").orElse("none").matches("no|none|q|quiet")) {
      shell.warn("--cpu-bind has no effect: tasks share the job's CPUs on their node");
    }
    if (arguments.last("distribution").orElse("").matches(".*[:,].*")) {
      shell.warn(
          "only the first part of --distribution has an effect: tasks are not bound to hardware");
    }
    Path directory =
        RawPaths.resolve(shell.directory(), arguments.last("chdir").orElse("")).normalize();
    Consumer<String> notes = arguments.has("quiet") ? _ -> {} : shell::note;
    Optional<StepPort> enclosing = InteractiveJob.enclosing(shell.environment());
    if (enclosing.isPresent()) {
      arguments.options().stream()
          .map(GivenOption::name)
          .filter(name -> SrunOptions.JOB_ONLY.contains(name) || name.equals("immediate"))
          .distinct()
          .forEach(
              name -> shell.warn("--" + name + " has no effect on a step, which has its job's"));
      return StepRun.run(shell, enclosing.get(), shape, options, directory, notes);
    }
    try (InteractiveJob job = InteractiveJob.await(shell, arguments, line, options.name(), notes)) {
      return job.end(
          StepRun.run(job.inside(), job.port(), shape.whole(), options, directory, notes));
    }
  }
}
