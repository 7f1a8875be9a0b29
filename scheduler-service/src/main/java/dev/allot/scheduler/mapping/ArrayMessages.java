package dev.allot.scheduler.mapping;

import dev.allot.api.v1.JobArray;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.ArrayTask;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.CallMemory;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.slurm.values.ArraySpec;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Converts arrays and their tasks. */
public final class ArrayMessages {
  /** Bounds the ranges, which are stored again whenever a task starts or ends. */
  public static final int MAX_CHARACTERS = 1 << 17;

  private static final int MAX_RANGES = MAX_CHARACTERS / 2;
  private static final int HEAP_PER_RANGE = 256;
  private static final int MOST_REFOLDED = 1000;

  private ArrayMessages() {}

  /**
   * Tasks that never became jobs count as cancelled, unless the whole array missed its deadline.
   */
  public static JobState stateOfDropped(Job array) {
    return array.state() == JobState.DEADLINE ? JobState.DEADLINE : JobState.CANCELLED;
  }

  static JobArray array(Job job, ArrayProgress array) {
    Map<dev.allot.api.v1.JobState, Integer> counts = new EnumMap<>(dev.allot.api.v1.JobState.class);
    BiConsumer<JobState, Integer> count =
        (state, tasks) -> counts.merge(JobMessages.state(state), tasks, Integer::sum);
    array.jobs().forEach(count);
    count.accept(JobState.PENDING, array.waiting().size());
    count.accept(stateOfDropped(job), array.dropped().size());
    counts.values().removeIf(tasks -> tasks == 0);
    JobArray.Builder message =
        JobArray.newBuilder()
            .setIndices(text(array.all()))
            .setThrottle(array.throttle())
            .setWaiting(text(array.waiting()))
            .setDropped(text(array.dropped()));
    counts.forEach((state, tasks) -> message.addCountsBuilder().setState(state).setTasks(tasks));
    return message.build();
  }

  static dev.allot.api.v1.ArrayTask task(ArrayTask task) {
    return dev.allot.api.v1.ArrayTask.newBuilder()
        .setArrayId(Long.toString(task.arrayId()))
        .setIndex(task.index())
        .setCount(task.count())
        .setFirst(task.first())
        .setLast(task.last())
        .setStep(task.step())
        .build();
  }

  static ArrayTask task(dev.allot.api.v1.ArrayTask task) {
    return new ArrayTask(
        Long.parseLong(task.getArrayId()),
        task.getIndex(),
        task.getCount(),
        task.getFirst(),
        task.getLast(),
        task.getStep());
  }

  /** Reads an array as a submission gives it. */
  public static ArrayProgress read(String field, String text) {
    ArraySpec spec =
        SlurmNotation.read(field, () -> ArraySpec.parse(Names.text(field, text, MAX_CHARACTERS)));
    IndexSet indices = IndexSet.of(spec.indices());
    // Steps that interleave, as in "0-999999:4,1-999999:4", make far more ranges than were written.
    if (indices.ranges().size() > MAX_RANGES) {
      throw ApiErrors.invalid(
          field, "falls into over 65,536 ranges. Use one step, or submit several arrays.");
    }
    CallMemory.expanded((long) HEAP_PER_RANGE * indices.ranges().size());
    return ArrayProgress.of(indices, spec.throttle());
  }

  /** A small set is folded afresh, as Slurm folds it. A large one is never expanded. */
  private static String text(IndexSet indices) {
    if (indices.size() <= MOST_REFOLDED) {
      return ArraySpec.format(indices.toBits());
    }
    return ArraySpec.format(
        indices.ranges().stream()
            .map(range -> new ArraySpec.Range(range.first(), range.last(), range.step()))
            .toList());
  }
}
