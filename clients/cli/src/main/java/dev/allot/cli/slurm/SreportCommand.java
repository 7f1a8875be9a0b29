package dev.allot.cli.slurm;

import dev.allot.api.v1.Report;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.commands.sreport.Sreport;
import dev.allot.slurm.options.Arguments;
import java.util.LinkedHashSet;
import java.util.Set;

/** Reports the use of the cluster, by account and by user. */
final class SreportCommand extends SlurmCommand {
  SreportCommand(Shell shell) {
    super(
        shell,
        Sreport.TABLE,
        """
        [OPTION]... REPORT [Start=TIME] [End=TIME] [Accounts=NAMES] [Users=NAMES] [Format=FIELDS]
        Reports on a period; by default, yesterday. The reports are:
          cluster Utilization
          cluster AccountUtilizationByUser [Tree]
          cluster UserUtilizationByAccount
          user TopUsage [TopCount=N] [Group]\
        """,
        """
        sreport cluster utilization start=2030-01-01 end=2030-02-01 -t percent
        sreport -t hours -T cpu,gres/gpu cluster AccountUtilizationByUser accounts=physics end=now
        """);
  }

  @Override
  int execute(Arguments arguments) {
    arguments.requireSupported();
    warnOfNoEffect(arguments);
    Set<String> notes = new LinkedHashSet<>();
    shell.print(
        new Sreport(
                arguments,
                shell.now(),
                request -> {
                  Report report = shell.client().accounts().report(request);
                  notes.addAll(report.getNotesList());
                  return report;
                })
            .lines());
    if (!arguments.has("quiet")) {
      notes.forEach(shell::note);
    }
    return 0;
  }
}
