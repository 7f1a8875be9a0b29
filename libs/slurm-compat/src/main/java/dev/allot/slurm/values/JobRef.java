package dev.allot.slurm.values;

import dev.allot.slurm.SyntaxException;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names a job ("12"), a task of an array ("12_3") or several ("12_[1-5,9]").
 *
 * @param tasks their indices; null for the whole job
 */
public record JobRef(long id, @Nullable BitSet tasks) {
  private static final Pattern COMPONENT = Pattern.compile("(\\d{1,17})\\+(\\d{1,3})");
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,18})(?:_(?:\\*|(\\d{1,18}|\\[[^\\[\\]]+\\])))?");

  /** A throttle, as squeue prints one among the tasks, is passed over; "12_*" is "12". */
  public static JobRef parse(String text) {
    Matcher match = FORM.matcher(text.strip());
    if (!match.matches()) {
      throw new SyntaxException(
          SyntaxException.quote(text) + " is not a job id; write it like 12, 12_3 or 12_[1-5,9]");
    }
    String tasks = match.group(2);
    return new JobRef(
        Long.parseLong(match.group(1)), tasks == null ? null : ArraySpec.parse(tasks).indices());
  }

  /**
   * For "12+1", the leader's id and the offset. That is a job only if the leader has such a
   * component.
   */
  public static Optional<Map.Entry<String, Integer>> component(String text) {
    Matcher match = COMPONENT.matcher(text.strip());
    return match.matches()
        ? Optional.of(
            Map.entry(
                Long.toString(Long.parseLong(match.group(1))), Integer.valueOf(match.group(2))))
        : Optional.empty();
  }

  /** The task's index, if exactly one task is named. */
  public OptionalInt task() {
    return tasks != null && tasks.cardinality() == 1
        ? OptionalInt.of(tasks.nextSetBit(0))
        : OptionalInt.empty();
  }

  /** One id for each task that "12_[1-3]" names. Any other id is returned as it is. */
  public static Stream<String> expand(String text) {
    JobRef ref = parse(text);
    return ref.tasks == null
        ? Stream.of(text)
        : ref.tasks.stream().mapToObj(index -> ref.id + "_" + index);
  }

  @Override
  public String toString() {
    if (tasks == null) {
      return Long.toString(id);
    }
    String indices = ArraySpec.format(tasks);
    return id + "_" + (task().isPresent() ? indices : "[" + indices + "]");
  }
}
