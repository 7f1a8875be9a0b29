package dev.allot.cli.slurm;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.Broadcast;
import dev.allot.cli.steps.port.JobNode;
import dev.allot.cli.steps.port.JobPorts;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.values.StepRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Copies a file to each node of a job. */
final class SbcastCommand extends SlurmCommand {
  private static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("f,force", "Replace a file that is there").from("SBCAST_FORCE"),
                  works("p,preserve", "Keep the file's time, as well as its mode")
                      .from("SBCAST_PRESERVE"),
                  works(
                      "j,jobid=JOB",
                      "Copy to this job of yours, in place of the one that you are in"),
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("C,compress[=TYPE]", "files are sent as they are")
                      .from("SBCAST_COMPRESS"),
                  ignored("F,fanout=N", "all nodes are dialled at once").from("SBCAST_FANOUT"),
                  ignored("s,size=SIZE", "pieces have one size").from("SBCAST_SIZE"),
                  ignored("t,timeout=SECONDS", "a copy takes as long as it takes")
                      .from("SBCAST_TIMEOUT"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(Option.unsupported("exclude=X send-libs[=X] no-allocation nodelist=X"));

  SbcastCommand(Shell shell) {
    super(
        shell,
        TABLE,
        "[OPTION]... SOURCE DESTINATION\nCopies a file to each node of a job.",
        "sbcast -f input.dat $TMPDIR/input.dat\n");
  }

  @Override
  int execute(Arguments arguments) throws InterruptedException {
    arguments.requireSupported();
    warnOfIgnored(arguments);
    if (arguments.operands().size() != 2) {
      throw new SyntaxException(
          "name a file and where its copies go, as in: sbcast input.dat /tmp/input.dat");
    }
    Optional<StepRef> named = arguments.last("jobid").map(StepRef::parse);
    if (named.filter(ref -> !ref.step().isEmpty()).isPresent()) {
      throw new RefusalException(
          "--jobid cannot name a step; give the job alone, or use srun --bcast");
    }
    JobPorts job =
        JobPorts.look(
            named
                .map(ref -> JobPorts.ofJob(shell, ref.job()))
                .or(() -> JobPorts.enclosing(shell.environment()))
                .orElseThrow(
                    () ->
                        new CommandException(
                            "Need a job id to run this command. Run from within a job or use the --jobid option.")));
    Broadcast broadcast = new Broadcast(shell, arguments.has("force"), arguments.has("preserve"));
    Set<String> reached = new HashSet<>();
    List<JobNode> targets = new ArrayList<>();
    for (int offset = 0;
        offset < (named.filter(ref -> ref.job().contains("+")).isPresent() ? 1 : job.components());
        offset++) {
      JobPorts component = job.component(offset);
      for (int share = 0; share < component.job().getAllocationCount(); share++) {
        if (reached.add(component.job().getAllocation(share).getNode())) {
          targets.add(new JobNode(component, share));
        }
      }
    }
    broadcast.send(arguments.operands().get(0).text(), arguments.operands().get(1).text(), targets);
    return 0;
  }
}
