package dev.allot.cli.client;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.Selection;
import dev.allot.slurm.jobs.States;
import dev.allot.slurm.values.JobRef;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Follows jobs that may be arrays. */
public final class Tasks {

  private final Shell shell;
  private final Jobs jobs;

  public Tasks(Shell shell) {
    this.shell = shell;
    jobs = new Jobs(shell);
  }

  /** One id for each task that "12_[1-3]" names; any other id as it is. */
  public static Stream<String> each(String id) {
    JobRef ref = JobRef.parse(id);
    BitSet tasks = ref.tasks();
    return tasks == null ? Stream.of(id) : tasks.stream().mapToObj(index -> ref.id() + "_" + index);
  }

  /** The job or task once it has ended. An array has the highest exit code of its tasks. */
  public Job awaitEnd(String id) {
    Job job = jobs.awaitEnd(id);
    if (!job.hasArray() || job.getState() == JobState.JOB_STATE_COMPLETED) {
      return job;
    }
    int highest =
        jobs.all(Selection.of(id, List.of(JobState.JOB_STATE_FAILED))).stream()
            .mapToInt(Job::getExitCode)
            .max()
            .orElse(0);
    return highest == 0 ? job : job.toBuilder().setExitCode(highest).build();
  }

  /** Prints a job's output, or that of an array's tasks one after the other, by index. */
  public void printOutput(String id, boolean stderr, boolean follow, boolean raw) {
    Supplier<Job> read =
        () -> jobs.get(Long.toString(JobRef.parse(id).id()), JobView.JOB_VIEW_BASIC);
    printOutput(
        follow ? RetryPolicy.FOLLOWING.call(shell, read) : read.get(), id, stderr, follow, raw);
  }

  /** The same, given the job or array that the id names all or part of. */
  public void printOutput(Job job, String id, boolean stderr, boolean follow, boolean raw) {
    if (!job.hasArray() || JobRef.parse(id).task().isPresent()) {
      jobs.printOutput(id, stderr, follow, raw);
      return;
    }
    List<Job> tasks =
        jobs.all(Selection.of(id, States.parse(List.of("all")))).stream()
            .filter(
                row -> row.getAttempt() > 0 ? !row.hasArray() : follow && !JobFacts.hasEnded(row))
            .flatMap(ArrayRows::unfolded)
            .sorted(ArrayRows.ORDER)
            .toList();
    for (Job task : tasks) {
      shell.note("task " + ArrayRows.id(task) + ":");
      try {
        jobs.printOutput(ArrayRows.id(task), stderr, follow, raw);
      } catch (ApiException e) {
        if (e.isGeneral() || e.isDenied()) {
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
}
