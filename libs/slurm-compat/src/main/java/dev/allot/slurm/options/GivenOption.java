package dev.allot.slurm.options;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.List;
import java.util.stream.Stream;

/** One use of an option, with its value. The value is empty if the option takes none. */
public record GivenOption(Option option, Argument word) {
  public String name() {
    return option.name();
  }

  public String value() {
    return word.text();
  }

  /** The items of a value that is a list with commas. */
  public List<String> items() {
    return items(value());
  }

  /** Splits a list at its commas, and drops blanks and empty items. */
  public static List<String> items(String list) {
    return Stream.of(list.split(",", -1))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** Names the option, or the part of it that {@code detail} describes, and its place. */
  public String label(String detail) {
    return "--"
        + name()
        + (detail.isEmpty() ? "" : " " + detail)
        + (word.origin().isEmpty() ? "" : " (" + word.origin() + ")");
  }

  /** Adds the place and the option to an error in its value. */
  public SyntaxException explain(SyntaxException cause) {
    String message = word.locate("Invalid --" + name() + " specification: " + cause.getMessage());
    return cause instanceof RefusalException
        ? new RefusalException(message)
        : new SyntaxException(message);
  }
}
