package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.client.JobsClient;
import dev.allot.slurm.commands.squeue.Squeue;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.values.JobRef;
import java.util.Set;
import java.util.function.Consumer;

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
    if (arguments.has("helpformat") || arguments.has("helpFormat") || arguments.has("helpstate")) {
      shell.out().print(arguments.has("helpstate") ? JobStates.help() : Squeue.fieldHelp());
      return 0;
    }
    UnixUsers users = shell.process().users();
    Squeue squeue = new Squeue(arguments, shell.environment(), shell.now(), users);
    warnOfNoEffect(arguments);
    squeue.warnings().forEach(shell::warn);
    squeue.faults().forEach(shell::error);

    JobsClient jobs = shell.client().jobs();
    JobSelection selection = squeue.selection(jobs::me).withNames(users);
    try {
      requireKnownNodes(selection);
      return IterateOption.run(
          shell,
          arguments,
          () ->
              list(
                  arguments,
                  new Squeue(arguments, shell.environment(), shell.now(), users),
                  selection));
    } catch (ApiException e) {
      if (e.isOutage()) {
        // Portals take these words for "not known", and any others for "finished".
        shell.err().println("slurm_load_jobs error: Socket timed out on send/recv operation");
      }
      throw e;
    }
  }

  private int list(Arguments arguments, Squeue squeue, JobSelection selection) {
    return JsonAnswer.isAskedFor(arguments)
        ? list(
            arguments,
            squeue,
            selection,
            squeue.jobListing(),
            listing -> shell.print(squeue.json(listing), arguments))
        : list(
            arguments,
            squeue,
            selection,
            squeue.lineListing(),
            listing -> shell.print(squeue.lines(listing)));
  }

  private <T> int list(
      Arguments arguments,
      Squeue squeue,
      JobSelection selection,
      Squeue.Listing<T> listing,
      Consumer<Squeue.Listing<T>> print) {
    JobsClient jobs = shell.client().jobs();
    Set<String> leftOut = arguments.has("notme") ? Set.of(jobs.me()) : Set.of();
    Consumer<Job> take =
        job -> {
          if (!leftOut.contains(job.getOwner())) {
            listing.add(job);
          }
        };
    if (arguments.has("steps")) {
      LiveSteps.of(shell, jobs.all(selection), true).forEach(take);
    } else {
      jobs.forEach(selection, take);
    }
    if (listing.isEmpty()) {
      unknownUsers(selection).forEach(owner -> shell.error("Invalid user: " + owner));
      if (squeue.namesOneJob() && isUnknown(jobs, selection.request().getIds(0))) {
        // Portals look for these very words.
        shell.err().println("slurm_load_jobs error: Invalid job id specified");
        return CommandException.FAILED;
      }
    }
    listing.staleness().ifPresent(shell::note);
    print.accept(listing);
    return 0;
  }

  private static boolean isUnknown(JobsClient jobs, String id) {
    // As in Slurm, an array that lacks the task is no error.
    return jobs.page(
                ListJobsRequest.newBuilder()
                    .setPageSize(1)
                    .addIds(Long.toString(JobRef.parse(jobs.number(id)).id()))
                    .build())
            .getJobsCount()
        == 0;
  }
}
