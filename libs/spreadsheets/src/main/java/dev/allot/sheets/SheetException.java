package dev.allot.sheets;

import java.util.ArrayList;
import java.util.List;

/** A sheet that cannot be used. The message has one fault on each line. */
public final class SheetException extends RuntimeException {
  private static final int MAX_LISTED = 50;
  private static final int MAX_QUOTED = 60;

  private final List<String> faults;

  SheetException(String fault) {
    this(List.of(fault));
  }

  SheetException(List<String> faults) {
    this.faults = new ArrayList<>(faults.subList(0, Math.min(MAX_LISTED, faults.size())));
    if (faults.size() > MAX_LISTED) {
      this.faults.add("and " + (faults.size() - MAX_LISTED) + " more");
    }
  }

  /** Each names its line, the cause and the fix, and is harmless on a terminal. */
  public List<String> faults() {
    return List.copyOf(faults);
  }

  @Override
  public String getMessage() {
    return String.join("\n", faults);
  }

  static String quote(String text) {
    String shown = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    return "'" + shown.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]", "?") + "'";
  }
}
