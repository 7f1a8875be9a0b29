package dev.allot.cli.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.client.JobsClient;
import dev.allot.slurm.commands.squeue.Squeue;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.values.JobRef;
import java.util.List;
import java.util.stream.Collectors;

/** Lists the queue. */
final class SqueueCommand extends SlurmCommand {
  SqueueCommand(Shell shell) {
    super(
        shell,
        Squeue.TABLE,
        "[OPTION]...\nLists the jobs that wait or run.",
        """
        squeue --me
        squeue -h -t PD -o '%i %r'
        """);
  }

  @Override
  int execute(Arguments arguments) {
    if (arguments.has("helpformat")) {
      shell.out().print(Squeue.fieldHelp());
      return 0;
    }
    UnixUsers users = new LocalUsers();
    Squeue squeue = new Squeue(arguments, shell.environment(), shell.now(), users);
    warnOfNoEffect(arguments);
    warnOfTimeFormat();
    squeue.faults().forEach(shell::error);
    if (arguments.has("steps")) {
      shell.warn("the steps of srun are known only once their job has ended");
    }
    JobsClient jobs = shell.client().jobs();
    JobSelection selection = squeue.selection(jobs::me).withNames(users);
    try {
      return IterateOption.run(shell, arguments, () -> list(squeue, jobs, selection, users));
    } catch (ApiException e) {
      if (e.isOutage()) {
        // Portals take these words for "not known", and any others for "finished".
        shell.err().println("slurm_load_jobs error: Socket timed out on send/recv operation");
      }
      throw e;
    }
  }

  private int list(Squeue squeue, JobsClient jobs, JobSelection selection, UnixUsers users) {
    List<Job> found = jobs.all(selection);
    if (found.isEmpty()) {
      selection.request().getOwnersList().stream()
          .filter(owner -> !owner.equals(jobs.me()) && users.find(owner).isEmpty())
          .forEach(owner -> shell.error("Invalid user: " + owner));
    }
    if (found.isEmpty()
        && selection.request().getIdsCount() == 1
        && isUnknown(jobs, selection.request().getIds(0))) {
      // Portals look for these very words.
      shell.err().println("slurm_load_jobs error: Invalid job id specified");
      return CommandException.FAILED;
    }
    squeue.staleness(found).ifPresent(shell::note);
    shell
        .out()
        .writeBytes(
            squeue.lines(found).stream()
                .map(line -> line + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8));
    return 0;
  }

  private static boolean isUnknown(JobsClient jobs, String id) {
    // As in Slurm, an array that lacks the task is no error.
    return jobs.page(
                ListJobsRequest.newBuilder()
                    .setPageSize(1)
                    .addIds(Long.toString(JobRef.parse(id).id()))
                    .build())
            .getJobsCount()
        == 0;
  }
}
