package dev.allot.slurm.options;

import java.util.Arrays;
import java.util.List;

/**
 * The definition of one option of a Slurm-named command.
 *
 * @param letter the short form, or empty
 * @param valueName what help calls the value, or empty
 * @param note what it does or, for one that is ignored, why
 * @param variables the environment variables that stand for it; the last that is set counts
 */
public record Option(
    String name,
    String letter,
    Value value,
    String valueName,
    Support support,
    String note,
    List<String> variables) {
  /** Whether an option takes a value. An optional one must be attached to it. */
  public enum Value {
    NONE,
    REQUIRED,
    OPTIONAL
  }

  /** What becomes of an option once it has parsed. */
  public enum Support {
    WORKS,
    IGNORED,
    UNSUPPORTED
  }

  /** The form reads like "hold", "J,job-name=NAME" or "nice[=N]". */
  public static Option works(String form, String note) {
    return of(form, Support.WORKS, note);
  }

  /** An option that draws a warning with this reason and has no other effect. */
  public static Option ignored(String form, String reason) {
    return of(form, Support.IGNORED, reason);
  }

  /** Options that parse and are refused; the forms are separated by white space. */
  public static List<Option> unsupported(String forms) {
    return Arrays.stream(forms.strip().split("\\s+"))
        .map(form -> of(form, Support.UNSUPPORTED, ""))
        .toList();
  }

  private static Option of(String form, Support support, String note) {
    int comma = form.indexOf(',') == 1 ? 1 : -1;
    String letter = form.substring(0, Math.max(0, comma));
    int equals = form.indexOf('=');
    if (equals < 0) {
      return new Option(
          form.substring(comma + 1), letter, Value.NONE, "", support, note, List.of());
    }
    int bracket = form.charAt(equals - 1) == '[' ? 1 : 0;
    return new Option(
        form.substring(comma + 1, equals - bracket),
        letter,
        bracket == 1 ? Value.OPTIONAL : Value.REQUIRED,
        form.substring(equals + 1, form.length() - bracket),
        support,
        note,
        List.of());
  }

  /** The same option, which these environment variables also set. */
  public Option from(String... newVariables) {
    return new Option(name, letter, value, valueName, support, note, List.of(newVariables));
  }

  /** As help shows it: "-J, --job-name=NAME". */
  public String synopsis() {
    return (letter.isEmpty() ? "" : "-" + letter + ", ")
        + "--"
        + name
        + switch (value) {
          case NONE -> "";
          case REQUIRED -> "=" + valueName;
          case OPTIONAL -> "[=" + valueName + "]";
        };
  }
}
