package dev.allot.cli.allot.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobView;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.OutputClosedException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TerminalFilter;
import dev.allot.client.ApiException;
import dev.allot.client.JobsClient;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.values.JobRef;
import java.io.PrintStream;
import java.util.List;

/**
 * Prints the output of a job, or that of an array's tasks one after another in order of index.
 *
 * @param raw whether even a terminal gets every byte as it is
 */
record JobOutput(Shell shell, boolean stderr, boolean follow, boolean raw) {
  void print(String named) {
    JobsClient jobs = shell.client().jobs();
    String id = jobs.number(named);
    String whole = Long.toString(JobRef.parse(id).id());
    print(follow ? jobs.getPatiently(whole) : jobs.get(whole, JobView.JOB_VIEW_BASIC), id);
  }

  /** The id names the given job, or some or all of its tasks. */
  void print(Job job, String id) {
    if (!job.hasArray() || JobRef.parse(id).task().isPresent()) {
      printOne(id);
      return;
    }
    List<Job> tasks =
        shell.client().jobs().all(JobSelection.of(id, JobStates.parse(List.of("all")))).stream()
            .filter(
                row -> row.getAttempt() > 0 ? !row.hasArray() : follow && !JobFacts.hasEnded(row))
            .flatMap(ArrayRows::unfolded)
            .sorted(ArrayRows.ORDER)
            .toList();
    for (Job task : tasks) {
      shell.note("task " + ArrayRows.id(task) + ":");
      try {
        printOne(ArrayRows.id(task));
      } catch (ApiException e) {
        if (e.affectsAllCalls() || e.isDenied()) {
          throw e;
        }
        // Such as one that was cancelled while it waited, which must not hide the others.
        shell.warn(e.getMessage());
      }
    }
    if (tasks.isEmpty()) {
      throw new CommandException(
          "no task of " + id + " has started; see \"allot show " + job.getId() + "\"");
    }
  }

  private void printOne(String id) {
    PrintStream sink =
        !raw && shell.process().isOnTerminal()
            ? new PrintStream(new TerminalFilter(shell.out()), false, UTF_8)
            : shell.out();
    shell
        .client()
        .jobs()
        .readOutput(
            id,
            stderr,
            follow,
            piece -> {
              sink.writeBytes(piece);
              if (shell.out().checkError()) {
                throw new OutputClosedException();
              }
            });
  }
}
