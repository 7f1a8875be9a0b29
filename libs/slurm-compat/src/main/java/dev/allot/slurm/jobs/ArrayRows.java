package dev.allot.slurm.jobs;

import dev.allot.api.v1.ArrayTask;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.TaskStart;
import dev.allot.slurm.values.ArraySpec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * Splits arrays into the rows that Slurm lists. Each task that has started is a job with a row of
 * its own. The waiting tasks share one row, and so do those that were cancelled before they
 * started. A shared row is a copy of the array's job, with its tasks in {@code array.waiting}.
 */
public final class ArrayRows {
  /** By id, with an array's tasks at its place: those that started first, by index. */
  public static final Comparator<Job> ORDER =
      Comparator.<Job>comparingLong(job -> Long.parseLong(arrayId(job)))
          .thenComparingInt(job -> job.hasTask() ? job.getTask().getIndex() : Integer.MAX_VALUE);

  /** Keeps an id short enough for a URL. */
  private static final int RANGES_PER_ID = 200;

  private ArrayRows() {}

  /** The rows of the jobs that the scheduler listed. No task is in two of them. */
  public static List<Job> of(List<Job> jobs, JobSelection selection) {
    // A task may start between the page that holds its array and a later one.
    Map<String, BitSet> started = new HashMap<>();
    for (Job job : jobs) {
      if (job.hasTask()) {
        started.computeIfAbsent(arrayId(job), _ -> new BitSet()).set(job.getTask().getIndex());
      }
    }
    List<Job> rows = new ArrayList<>();
    for (Job job : jobs) {
      if (!job.hasArray()) {
        rows.add(job);
        continue;
      }
      BitSet gone = started.getOrDefault(job.getId(), new BitSet());
      Job.Builder unstarted =
          job.toBuilder().clearStartTime().clearRunTime().clearExitCode().clearSignal();
      Job.Builder waiting = unstarted.clone().setState(JobState.JOB_STATE_PENDING);
      row(waiting, job.getArray().getWaiting(), gone, selection).ifPresent(rows::add);
      boolean late = job.getState() == JobState.JOB_STATE_DEADLINE;
      unstarted
          .setState(late ? JobState.JOB_STATE_DEADLINE : JobState.JOB_STATE_CANCELLED)
          .clearReason()
          .clearPlannedStart()
          .clearPriorities();
      row(unstarted, job.getArray().getDropped(), gone, selection).ifPresent(rows::add);
    }
    return rows.stream().filter(selection::shows).sorted(ORDER).toList();
  }

  private static Optional<Job> row(
      Job.Builder row, String indices, BitSet gone, JobSelection selection) {
    BitSet tasks = ArraySpec.parseIndices(indices);
    tasks.andNot(gone);
    BitSet named = selection.named().tasksOf(row.getId());
    if (named != null) {
      tasks.and(named);
    }
    if (tasks.isEmpty()) {
      return Optional.empty();
    }
    row.getArrayBuilder().setWaiting(ArraySpec.format(tasks));
    narrowStart(row, tasks::get);
    return Optional.of(
        named != null && tasks.cardinality() == 1
            ? task(row.build(), tasks.nextSetBit(0))
            : row.build());
  }

  /** One row for each task of a shared row; any other row as it is. */
  public static Stream<Job> unfolded(Job row) {
    return row.hasArray()
        ? ArraySpec.parseIndices(row.getArray().getWaiting()).stream()
            .mapToObj(index -> task(row, index))
        : Stream.of(row);
  }

  private static Job task(Job row, int index) {
    Job.Builder task = row.toBuilder();
    narrowStart(task, other -> other == index);
    return task.clearArray()
        .setTask(ArrayTask.newBuilder().setArrayId(row.getId()).setIndex(index))
        .build();
  }

  /** An array's planned start is its next task's. A row of later tasks has the first of theirs. */
  private static void narrowStart(Job.Builder row, IntPredicate inRow) {
    List<TaskStart> starts = row.getPlannedStart().getTasksList();
    if (starts.isEmpty() || inRow.test(starts.getFirst().getIndex())) {
      return;
    }
    starts.stream()
        .filter(start -> inRow.test(start.getIndex()))
        .findFirst()
        .ifPresentOrElse(
            start -> row.getPlannedStartBuilder().setTime(start.getTime()).clearAllocation(),
            row::clearPlannedStart);
  }

  /** The array's id for a task, and otherwise the job's own. */
  public static String arrayId(Job job) {
    return job.hasTask() ? job.getTask().getArrayId() : job.getId();
  }

  /** "3" or "4-9%2"; empty for a job that is no array. */
  public static String tasks(Job row) {
    if (row.hasTask()) {
      return Integer.toString(row.getTask().getIndex());
    }
    int throttle = row.getArray().getThrottle();
    return row.getArray().getWaiting() + (throttle == 0 ? "" : "%" + throttle);
  }

  /** "12", "12_3", "12_[4-9%2]" or, for a component, "12+1". */
  public static String id(Job row) {
    if (row.hasComponent()) {
      return row.getComponent().getLeaderId() + "+" + row.getComponent().getOffset();
    }
    if (row.hasArray()) {
      return row.getId() + "_[" + tasks(row) + "]";
    }
    return row.hasTask() ? arrayId(row) + "_" + tasks(row) : row.getId();
  }

  /**
   * Cuts a row's list of tasks, which can then only be printed, if SLURM_BITSTR_LEN asks for that.
   */
  public static UnaryOperator<Job> shortener(Map<String, String> environment) {
    String given = environment.getOrDefault("SLURM_BITSTR_LEN", "");
    int most =
        given.matches("[1-9]\\d{0,8}") ? Math.max(4, Integer.parseInt(given)) : Integer.MAX_VALUE;
    return row ->
        row.getArray().getWaiting().length() < most
            ? row
            : row.toBuilder()
                .setArray(
                    row.getArray().toBuilder()
                        .setWaiting(row.getArray().getWaiting().substring(0, most - 4) + "..."))
                .build();
  }

  /** The ids by which a call acts on this row and on nothing else. */
  public static List<String> controlIds(Job row) {
    if (!row.hasArray()) {
      return List.of(row.hasComponent() ? row.getId() : id(row));
    }
    return ArraySpec.ranges(ArraySpec.parseIndices(row.getArray().getWaiting())).stream()
        .gather(Gatherers.windowFixed(RANGES_PER_ID))
        .map(ranges -> row.getId() + "_[" + ArraySpec.format(ranges) + "]")
        .toList();
  }
}
