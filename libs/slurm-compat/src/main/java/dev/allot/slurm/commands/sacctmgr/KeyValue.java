package dev.allot.slurm.commands.sacctmgr;

import dev.allot.slurm.Printable;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.GivenOption;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One "Name=value" in a statement of sacctmgr or in a dump.
 *
 * @param key null if the name is not known
 * @param sign "+" for "+=", "-" for "-=", and otherwise empty
 */
record KeyValue(String name, @Nullable Keyword key, String sign, String value) {
  static KeyValue of(String name, String sign, String value) {
    return new KeyValue(name, Keyword.named(name).orElse(null), sign, value);
  }

  /**
   * The items of a list. An empty one would match everything, which an unset variable never meant.
   */
  List<String> items() {
    List<String> items = GivenOption.items(value).stream().distinct().toList();
    if (items.isEmpty()) {
      throw new SyntaxException(name + "= is empty; give at least one value");
    }
    return items;
  }

  /** Whether it is a limit of 0, with which Slurm bars jobs. */
  boolean bars() {
    String limit = (key == null ? name : key.heading).toLowerCase(Locale.ROOT);
    return limit.matches("(max|grp)(?!.*accrue).*")
        && value.matches("(?is)(.*[,=])?\\s*0[0:-]*[kmgtp]?\\s*(,.*)?");
  }

  /** Why an import cannot leave out a setting that bars jobs. */
  String barring() {
    return Printable.line(name + "=" + value)
        + " bars jobs, and Allot has no such limit; remove those whom it bars from the file, or the setting if they may run";
  }

  boolean clears() {
    return value.equals("-1");
  }

  long whole() {
    if (!value.matches("\\d{1,18}")) {
      throw wrong("a whole number, or -1 to clear it");
    }
    return Long.parseLong(value);
  }

  double amount() {
    if (!value.matches("\\d{1,18}(\\.\\d{1,18})?")) {
      throw wrong("a number of 0 or more");
    }
    return Double.parseDouble(value);
  }

  SyntaxException wrong(String wanted) {
    return new SyntaxException(name + " is " + SyntaxException.quote(value) + "; give " + wanted);
  }

  RefusalException meaningless() {
    return new RefusalException(SyntaxException.quote(name) + " has no meaning here in Allot");
  }
}
