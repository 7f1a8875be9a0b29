package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListReservationsResponse;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.commands.sinfo.Sinfo;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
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
    if (arguments.has("helpformat")) {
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
          List<String> lines =
              arguments.has("reservation")
                  ? sinfo.lines(
                      shell
                          .client()
                          .get("/v1/reservations", ListReservationsResponse.getDefaultInstance())
                          .getReservationsList(),
                      shell.now())
                  : sinfo.lines(
                      shell.client().partitions().getPartitionsList(),
                      shell.client().nodes().list(),
                      this::running,
                      shell.now());
          lines.forEach(shell.out()::println);
          return 0;
        });
  }

  private List<Job> running() {
    if (running == null) {
      running = shell.client().jobs().all(JobSelection.of(List.of(), JobStates.HOLDING));
    }
    return running;
  }
}
