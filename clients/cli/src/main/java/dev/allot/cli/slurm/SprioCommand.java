package dev.allot.cli.slurm;

import dev.allot.api.v1.Policy;
import dev.allot.api.v1.PriorityWeights;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.commands.sprio.Sprio;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.options.Arguments;
import java.util.List;

/** Lists the priorities of pending jobs. */
final class SprioCommand extends SlurmCommand {
  SprioCommand(Shell shell) {
    super(
        shell,
        Sprio.TABLE,
        "[OPTION]...\nLists the priorities of pending jobs. SITE holds the points for brevity and expansion.",
        """
        sprio -l -S -y
        sprio -j 42 -o '%i %Y %F %V %X'
        """);
  }

  @Override
  int execute(Arguments arguments) {
    Sprio sprio = new Sprio(arguments, shell.environment());
    JobSelection selection = sprio.selection();
    warnOfNoEffect(arguments);
    PriorityWeights weights =
        shell.client().get("/v1/policy", Policy.getDefaultInstance()).getWeights();
    List<String> lines =
        arguments.has("weights")
            ? sprio.weights(weights)
            : sprio.lines(shell.client().jobs().all(selection), weights);
    lines.forEach(shell.out()::println);
    return 0;
  }
}
