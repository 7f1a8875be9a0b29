package dev.allot.cli.slurm;

import dev.allot.api.v1.BatchControlJobsRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.client.JobsClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.commands.scancel.Scancel;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.values.StepRef;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Cancels or signals jobs. As in Slurm, a job that is unknown or has ended is no error. */
final class ScancelCommand extends SlurmCommand {
  private static final int DENIED = 210;

  private final Prompter prompter = new Prompter(shell);

  ScancelCommand(Shell shell) {
    super(
        shell,
        Scancel.TABLE,
        "[OPTION]... [JOB]...\nCancels the jobs or steps that match every option and id, or signals them.",
        """
        scancel 42 43_7 '44_[1-5]'
        scancel --me -t PENDING
        scancel -b -s USR1 42
        scancel 42.3
        """);
  }

  @Override
  int execute(Arguments arguments) {
    JobsClient jobs = shell.client().jobs();
    Scancel scancel = Scancel.of(arguments, jobs::me);
    warnOfNoEffect(arguments);
    if (scancel.scriptOnly() && scancel.signal().isEmpty()) {
      shell.warn("--batch has no effect without --signal");
    }
    ListJobsRequest filter = scancel.selection().request();
    // With neither ids nor users named, the caller means the jobs that they may cancel.
    boolean skipsOthers = filter.getIdsCount() == 0 && filter.getOwnersCount() == 0;
    boolean verbose = arguments.has("verbose");
    // One call would pass over other users' jobs in silence, and name none.
    Optional<BatchControlJobsRequest> batch = scancel.asBatch();
    requireKnownNodes(scancel.selection());
    if (batch.isPresent()
        && !verbose
        && !arguments.has("interactive")
        && !arguments.has("wckey")
        && filter.getOwnersList().stream().allMatch(owner -> owner.equals(jobs.me()))) {
      jobs.control(batch.get());
      return 0;
    }
    Set<String> forbiddenOwners = new HashSet<>();
    int status =
        scancel.steps().stream()
            .mapToInt(step -> signal(jobs, step, scancel.signal().orElse("KILL"), verbose))
            .max()
            .orElse(0);
    UnixUsers users = shell.process().users();
    List<Job> targets = targets(jobs, scancel, users);
    for (String owner : targets.isEmpty() ? filter.getOwnersList() : List.<String>of()) {
      if (!owner.equals(jobs.me()) && users.find(owner).isEmpty()) {
        throw new CommandException("Invalid user name: " + owner);
      }
    }
    for (Job job : targets) {
      try {
        if (!forbiddenOwners.contains(job.getOwner())
            && arguments.last("wckey").map(job.getWckey()::equals).orElse(true)
            && (!arguments.has("interactive") || isConfirmed(job, scancel))) {
          ArrayRows.controlIds(job).forEach(id -> act(jobs, scancel, id, verbose));
        }
      } catch (ApiException e) {
        if (e.affectsAllCalls()) {
          throw e;
        } else if (e.isDenied() && skipsOthers) {
          forbiddenOwners.add(job.getOwner());
        } else {
          status = Math.max(status, report(ArrayRows.id(job), e, verbose));
        }
      }
    }
    return status;
  }

  /** A step that does not run is no error, like a job that has ended. */
  private int signal(JobsClient jobs, StepRef step, String signal, boolean verbose) {
    String id = step.job() + "." + step.step();
    try {
      if (verbose) {
        shell.note(
            (signal.equals("KILL") ? "Terminating step " : "Signal " + signal + " to step ") + id);
      }
      Job job = jobs.get(step.job(), JobView.JOB_VIEW_BRIEF);
      if (JobFacts.hasEnded(job) || job.getState() == JobState.JOB_STATE_PENDING) {
        return 0;
      }
      if (step.number().isPresent()) {
        jobs.signalStep(step.job(), step.number().getAsInt(), signal);
      } else if (step.step().equals("batch")) {
        jobs.signal(step.job(), signal, true, false);
      }
      return 0;
    } catch (ApiException e) {
      if (e.affectsAllCalls()) {
        throw e;
      }
      return report(id, e, verbose);
    }
  }

  /** Waiting jobs come first, or they would start in the room that the running ones leave. */
  private static List<Job> targets(JobsClient jobs, Scancel scancel, UnixUsers users) {
    if (!scancel.filtered()) {
      return scancel.ids().stream().map(id -> Job.newBuilder().setId(id).build()).toList();
    }
    return jobs.all(scancel.selection().withNames(users)).stream()
        .sorted(Comparator.comparing(job -> job.getState() != JobState.JOB_STATE_PENDING))
        .toList();
  }

  /** The end of the input counts as a no. */
  private boolean isConfirmed(Job job, Scancel scancel) {
    String question =
        Printable.line(
            "%s job_id=%s name=%s partition=%s [y/n]? "
                .formatted(
                    scancel.signal().map(name -> "Send signal " + name + " to").orElse("Cancel"),
                    ArrayRows.id(job),
                    job.getName(),
                    job.getPartition()));
    String answer;
    do {
      answer = prompter.ask(question).orElse("n").strip().toLowerCase(Locale.ROOT);
    } while (!answer.startsWith("y") && !answer.startsWith("n"));
    return answer.startsWith("y");
  }

  private void act(JobsClient jobs, Scancel scancel, String id, boolean verbose) {
    if (verbose) {
      shell.note(
          scancel.signal().map(name -> "Signal " + name + " to job ").orElse("Terminating job ")
              + id);
    }
    boolean hadEnded;
    if (scancel.signal().isPresent()) {
      hadEnded = !id.contains("[") && JobFacts.hasEnded(jobs.get(id, JobView.JOB_VIEW_BASIC));
      if (!hadEnded) {
        jobs.signal(id, scancel.signal().get(), scancel.scriptOnly(), scancel.stepsOnly());
      }
    } else {
      Job job = jobs.cancel(id);
      hadEnded = JobFacts.hasEnded(job) && job.getState() != JobState.JOB_STATE_CANCELLED;
    }
    if (hadEnded && verbose) {
      complain(id, "Job/step already completing or completed");
    }
  }

  private int report(String id, ApiException failure, boolean verbose) {
    if (failure.isNotFound()) {
      if (verbose) {
        complain(id, "Invalid job id specified");
      }
      return 0;
    }
    complain(id, failure.isDenied() ? "Access/permission denied" : failure.getMessage());
    return failure.isDenied() ? DENIED : CommandException.FAILED;
  }

  private void complain(String id, String problem) {
    shell.error("Kill job error on job id " + id + ": " + problem);
  }
}
