package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.BatchControlJobsResponse;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobAction;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobSelection;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The base of the commands that act either on named jobs or on all that match the filters. */
public abstract class FilteredCommand extends ControlCommand {
  @Mixin JobFilters filters = new JobFilters();

  @Option(names = "--all", description = "Every job that you may change.")
  boolean all;

  @Option(names = "--dry-run", description = "With filters or --all: only say which jobs.")
  boolean dryRun;

  private final JobAction action;
  private final String done;

  /** {@code done} is the verb of the report, such as "Held". */
  FilteredCommand(JobAction action, String done) {
    this.action = action;
    this.done = done;
  }

  /** Why the jobs are acted on, where that is kept. */
  String reason() {
    return "";
  }

  @Override
  public final int run(Shell shell) {
    boolean filtered = all || !filters.isEmpty();
    if (filtered != ids.isEmpty()) {
      throw new SyntaxException("give either the jobs' ids, or filters such as --me or --all");
    }
    if (!filtered) {
      if (dryRun) {
        throw new SyntaxException("--dry-run goes with filters or --all, and not with ids");
      }
      return super.run(shell);
    }
    // An option whose value is only commas leaves no filter, and must not widen the choice.
    if (spec.commandLine().getParseResult().matchedOptions().stream()
        .anyMatch(
            option ->
                option.<Object>getValue() instanceof List<?> values
                    && (values.isEmpty() || values.contains("")))) {
      throw new SyntaxException("a filter is empty; give it a value or leave it out");
    }
    JobsClient jobs = shell.client().jobs();
    BatchControlJobsResponse answer =
        filters.matchNothing()
            ? BatchControlJobsResponse.getDefaultInstance()
            : jobs.control(
                JobSelection.batch(action, filters.request(jobs).build())
                    .setAll(all)
                    .setValidateOnly(dryRun)
                    .setReason(reason())
                    .build());
    output.print(shell, answer, () -> text(answer));
    return 0;
  }

  private String text(BatchControlJobsResponse answer) {
    long count = answer.getCount();
    return (dryRun ? "Would " + spec.name() : done)
        + " "
        + count
        + (count == 1 ? " job" : " jobs")
        + (count == 0 ? "" : ": " + Printable.line(String.join(",", answer.getJobIdsList())))
        + (count > answer.getJobIdsCount() ? " and more" : "");
  }

  @Command(
      description = "End jobs: TERM, then KILL after the grace time.",
      footer = {
        "  allot cancel 42 43_7 '44_[1-5]'",
        "  allot cancel --user bob --state pending --dry-run"
      })
  public static final class Cancel extends FilteredCommand {
    @Option(
        names = "--reason",
        paramLabel = "TEXT",
        description = "Why, for the owner and the job's history.")
    String reason = "";

    public Cancel() {
      super(JobAction.JOB_ACTION_CANCEL, "Cancelled");
    }

    @Override
    String reason() {
      return reason;
    }

    @Override
    Job act(JobsClient jobs, String id) {
      return jobs.cancel(id, reason);
    }
  }

  @Command(
      description = "Keep pending jobs from starting.",
      footer = {"  allot hold 42", "  allot hold --partition long"})
  public static final class Hold extends FilteredCommand {
    public Hold() {
      super(JobAction.JOB_ACTION_HOLD, "Held");
    }

    @Override
    Job act(JobsClient jobs, String id) {
      return jobs.hold(id);
    }
  }

  @Command(
      description = "Let held jobs start.",
      footer = {"  allot release 42", "  allot release --me"})
  public static final class Release extends FilteredCommand {
    public Release() {
      super(JobAction.JOB_ACTION_RELEASE, "Released");
    }

    @Override
    Job act(JobsClient jobs, String id) {
      return jobs.release(id);
    }
  }
}
