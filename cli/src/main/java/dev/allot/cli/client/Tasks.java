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
import java.time.Duration;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Follows jobs that may be arrays, or tasks that are not yet jobs. */
public final class Tasks {
  /** No event tells of a task that is cancelled while it waits, so its array is read again. */
  private static final Duration POLL = Duration.ofMillis(500);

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
    Job job = id.contains("_") ? awaitStart(id) : Job.newBuilder().setId(id).build();
    if (isUnstarted(job)) {
      return job;
    }
    job = jobs.awaitEnd(job.getId());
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
    String whole = Long.toString(JobRef.parse(id).id());
    Supplier<Job> read = () -> jobs.get(whole, JobView.JOB_VIEW_BASIC);
    Job job = follow ? Patience.FOLLOWING.call(shell, read) : read.get();
    printOutput(job, id, stderr, follow, raw);
  }

  /** The same, given the job or array that the id names all or part of. */
  public void printOutput(Job job, String id, boolean stderr, boolean follow, boolean raw) {
    if (!job.hasArray() && !id.contains("_")) {
      jobs.printOutput(id, stderr, follow, raw);
      return;
    }
    Stream<Job> tasks =
        jobs.all(Selection.of(id, States.parse(List.of("all")))).stream()
            .filter(row -> follow || !isUnstarted(row))
            .flatMap(ArrayRows::unfolded)
            .sorted(ArrayRows.ORDER);
    boolean several = JobRef.parse(id).task().isEmpty();
    boolean printed = false;
    for (Iterator<Job> rest = tasks.iterator(); rest.hasNext(); ) {
      Job task = rest.next();
      if (isUnstarted(task) && !JobFacts.hasEnded(task)) {
        task = awaitStart(ArrayRows.id(task));
      }
      if (!isUnstarted(task) && (task.getAttempt() > 0 || (follow && !JobFacts.hasEnded(task)))) {
        if (several) {
          shell.note("task " + ArrayRows.id(task) + ":");
        }
        jobs.printOutput(task.getId(), stderr, follow, raw);
        printed = true;
      }
    }
    if (!printed) {
      throw new CommandException(
          "no task of " + id + " has started; see \"allot show " + job.getId() + "\"");
    }
  }

  /** The task as a job or, while it waits or if it was cancelled first, as its array has it. */
  public Job find(String id) {
    List<Job> rows = jobs.all(Selection.of(id, States.parse(List.of("all"))));
    if (rows.isEmpty()) {
      // The scheduler may not list an array for a task that was dropped from it.
      Job array = jobs.get(Long.toString(JobRef.parse(id).id()), JobView.JOB_VIEW_BASIC);
      rows = ArrayRows.of(List.of(array), Selection.of(id, List.of(JobState.JOB_STATE_CANCELLED)));
    }
    return rows.stream()
        .filter(Job::hasTask)
        .findFirst()
        .orElseThrow(() -> new CommandException("there is no task " + id + "; see \"allot jobs\""));
  }

  /** Whether a row stands for tasks that are not jobs. */
  public static boolean isUnstarted(Job row) {
    return row.hasArray() || (row.hasTask() && row.getId().equals(row.getTask().getArrayId()));
  }

  private Job awaitStart(String id) {
    while (true) {
      Job task = Patience.FOLLOWING.call(shell, () -> find(id));
      if (!isUnstarted(task) || JobFacts.hasEnded(task)) {
        return task;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }
}
