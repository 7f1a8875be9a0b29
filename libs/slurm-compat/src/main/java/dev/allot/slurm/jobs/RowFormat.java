package dev.allot.slurm.jobs;

import dev.allot.slurm.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed --format or --Format of squeue or sinfo, which lays out one row.
 *
 * @param faults the fields that are unknown; as in Slurm, the rest is printed all the same
 */
public record RowFormat<F>(String prefix, List<Column<F>> columns, List<String> faults) {
  /** The width of "%#P": that of its widest value. */
  public static final int FITTING = -1;

  private static final int LONG_FORM_WIDTH = 20;
  private static final int USUAL_LENGTH = 128;
  private static final Pattern SHORT_FORM =
      Pattern.compile("%(\\.?)(#|\\d*+)(.?)([^%]*+)", Pattern.DOTALL);
  private static final Pattern LONG_FORM =
      Pattern.compile("([^:]*+)(?::(\\.?)(\\d*+)(.*))?", Pattern.DOTALL);

  /** A width of 0 leaves a value as it is. */
  public record Column<F>(F field, int width, boolean right, String suffix) {}

  /** Reads the value of --format, such as "%.18i %j". */
  public static <F> RowFormat<F> ofLetters(
      String format, Function<String, Optional<F>> byLetter, Supplier<List<F>> all) {
    List<Column<F>> columns = new ArrayList<>();
    List<String> faults = new ArrayList<>();
    if (format.equals("%all")) {
      List<F> fields = all.get();
      fields.forEach(
          field ->
              columns.add(
                  new Column<>(field, 0, false, columns.size() == fields.size() - 1 ? "" : "|")));
      return new RowFormat<>("", columns, faults);
    }
    StringBuilder prefix = new StringBuilder(format.split("%", 2)[0]);
    for (Matcher match = SHORT_FORM.matcher(format); match.find(); ) {
      Optional<F> field = byLetter.apply(match.group(3));
      if (field.isPresent()) {
        columns.add(
            new Column<>(
                field.get(),
                match.group(2).equals("#") ? FITTING : FixedWidth.width(match.group(2)),
                !match.group(1).isEmpty(),
                match.group(4)));
        continue;
      }
      String text = match.group(3).equals("%") ? "%" + match.group(4) : match.group();
      if (!match.group(3).equals("%")) {
        faults.add(match.group(3));
      }
      if (columns.isEmpty()) {
        prefix.append(text);
      } else {
        Column<F> last = columns.removeLast();
        columns.add(new Column<>(last.field, last.width, last.right, last.suffix + text));
      }
    }
    return new RowFormat<>(prefix.toString(), columns, faults);
  }

  /** Reads the value of --Format, such as "JobID,Name:.12,State:|". */
  public static <F> RowFormat<F> ofNames(String format, Function<String, Optional<F>> byName) {
    List<Column<F>> columns = new ArrayList<>();
    List<String> faults = new ArrayList<>();
    for (String item : format.split(",", -1)) {
      Matcher match = LONG_FORM.matcher(item);
      if (!item.isBlank() && match.matches()) {
        byName
            .apply(match.group(1).strip())
            .ifPresentOrElse(
                field ->
                    columns.add(
                        match.group(2) == null
                            ? new Column<>(field, LONG_FORM_WIDTH, false, "")
                            : new Column<>(
                                field,
                                FixedWidth.width(match.group(3)),
                                !match.group(2).isEmpty(),
                                match.group(4))),
                () -> faults.add(match.group(1).strip()));
      }
    }
    return new RowFormat<>("", columns, faults);
  }

  /** The same with each fitting width worked out. */
  public RowFormat<F> fitted(ToIntFunction<F> widest) {
    return new RowFormat<>(
        prefix,
        columns.stream()
            .map(
                column ->
                    column.width == FITTING
                        ? new Column<>(
                            column.field,
                            widest.applyAsInt(column.field),
                            column.right,
                            column.suffix)
                        : column)
            .toList(),
        faults);
  }

  /** A value is cut at its column's width, unless its field may run past it. */
  public String row(Function<F, String> value, Predicate<F> mayRunPast) {
    StringBuilder row = new StringBuilder(USUAL_LENGTH).append(prefix);
    boolean barred = isBarred();
    for (Column<F> column : columns) {
      String text = Printable.line(value.apply(column.field));
      // Tools split such rows at each bar, so one in a job's name would shift what follows.
      text = barred ? text.replace('|', '?') : text;
      row.append(
              text.length() > column.width && mayRunPast.test(column.field)
                  ? text
                  : FixedWidth.fit(text, Math.max(0, column.width), column.right, ""))
          .append(column.suffix);
    }
    return row.toString();
  }

  /** Asked for every row, where a stream would cost more than the rest. */
  private boolean isBarred() {
    for (Column<F> column : columns) {
      if (column.suffix.indexOf('|') >= 0) {
        return true;
      }
    }
    return false;
  }
}
