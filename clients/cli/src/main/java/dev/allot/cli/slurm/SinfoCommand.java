package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Reservation;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.slurm.commands.sinfo.Sinfo;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.json.ClusterJson;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Arguments;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists partitions and nodes. */
final class SinfoCommand extends SlurmCommand {
  private @Nullable List<Job> running;

  SinfoCommand(Shell shell) {
    super(
        shell,
        Sinfo.TABLE,
        "[OPTION]...\nLists the partitions, and their nodes by state.",
        """
        sinfo -s
        sinfo -N -o '%N %t %c %m %G'
        sinfo -R
        """);
  }

  @Override
  int execute(Arguments arguments) {
    if (arguments.has("helpformat") || arguments.has("helpFormat")) {
      shell.out().print(Sinfo.fieldHelp());
      return 0;
    }
    Sinfo sinfo = new Sinfo(arguments, shell.environment());
    warnOfNoEffect(arguments);
    sinfo.faults().forEach(shell::error);

    return IterateOption.run(
        shell,
        arguments,
        () -> {
          running = null;
          list(sinfo, arguments);
          return 0;
        });
  }

  private void list(Sinfo sinfo, Arguments arguments) {
    AllotClient client = shell.client();
    boolean json = JsonAnswer.isAskedFor(arguments);
    if (arguments.has("reservation")) {
      List<Reservation> reservations = client.reservations();
      if (json) {
        shell.print(
            ClusterJson.reservations(reservations, client.nodes().list(), shell.now()), arguments);
      } else {
        shell.print(sinfo.lines(reservations, shell.now()));
      }
      return;
    }
    List<Partition> partitions = client.partitions().getPartitionsList();
    List<Node> nodes = client.nodes().list();
    if (json) {
      shell.print(sinfo.json(partitions, nodes, this::running, shell.now()), arguments);
    } else {
      shell.print(sinfo.lines(partitions, nodes, this::running, shell.now()));
    }
  }

  private List<Job> running() {
    if (running == null) {
      running = shell.client().jobs().all(JobSelection.of(List.of(), JobStates.HOLDING));
    }
    return running;
  }
}
