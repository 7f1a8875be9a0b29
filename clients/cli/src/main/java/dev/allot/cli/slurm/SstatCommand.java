package dev.allot.cli.slurm;

import dev.allot.api.v1.Activity;
import dev.allot.api.v1.Job;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.sstat.Sstat;
import dev.allot.slurm.commands.sstat.SstatRow;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.StepRef;
import java.util.ArrayList;
import java.util.List;

/** Shows what running steps are using. */
final class SstatCommand extends SlurmCommand {
  SstatCommand(Shell shell) {
    super(
        shell,
        Sstat.TABLE,
        "[OPTION]... -j JOB[.STEP],...\nShows what the running steps of jobs are using.",
        "sstat -a -j 42 -o JobID,NTasks,AveCPU,MaxRSS\n");
  }

  @Override
  int execute(Arguments arguments) {
    if (arguments.has("helpformat")) {
      shell.out().print(Sstat.fieldHelp());
      return 0;
    }
    Sstat sstat = new Sstat(arguments);
    warnOfIgnored(arguments);
    if (!sstat.unrecorded().isEmpty()) {
      shell.warn("not recorded, and so left blank: " + String.join(", ", sstat.unrecorded()));
    }
    List<StepRef> named =
        JobSelection.idWords(arguments, "jobs").stream().map(StepRef::parse).toList();
    if (named.isEmpty()) {
      throw new SyntaxException("You need to give a job id to stat, as in: sstat -j 42");
    }
    JobsClient jobs = shell.client().jobs();
    List<SstatRow> rows = new ArrayList<>();
    for (StepRef ref : named) {
      int before = rows.size();
      for (Job job :
          jobs.all(
              JobSelection.of(
                  JobSelection.ids(List.of(ref.job()), "Bad job/step specified: "),
                  JobStates.HOLDING))) {
        Activity activity = jobs.activity(job.getId());
        if (activity.getUnreachableNodesCount() > 0) {
          shell.warn(
              "the figures of job "
                  + job.getId()
                  + " lack "
                  + HostList.compress(activity.getUnreachableNodesList())
                  + ", which does not answer");
        }
        rows.addAll(sstat.rows(job, ref.step(), activity));
      }
      if (rows.size() == before) {
        shell.error(
            "no steps running for job "
                + ref.job()
                + (ref.step().isEmpty() ? "" : "." + ref.step()));
      }
    }
    shell.print(sstat.lines(rows));
    return 0;
  }
}
