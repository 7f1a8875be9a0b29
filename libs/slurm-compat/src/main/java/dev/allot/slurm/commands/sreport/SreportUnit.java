package dev.allot.slurm.commands.sreport;

import dev.allot.slurm.SyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How sreport writes an amount of time.
 *
 * @param perHour how many of the unit an hour has, or 0 if only a percentage is written
 */
record SreportUnit(String name, int perHour, boolean needsCapacity) {
  private static final Map<String, SreportUnit> ALL =
      Map.of(
          "seconds",
          new SreportUnit("Seconds", 3600, false),
          "minutes",
          new SreportUnit("Minutes", 60, false),
          "hours",
          new SreportUnit("Hours", 1, false),
          "percent",
          new SreportUnit("", 0, true),
          "secper",
          new SreportUnit("Seconds", 3600, true),
          "minper",
          new SreportUnit("Minutes", 60, true),
          "hourper",
          new SreportUnit("Hours", 1, true));

  /** By its name or its beginning. */
  static SreportUnit named(String text) {
    return Stream.of("seconds", "minutes", "hours", "percent", "secper", "minper", "hourper")
        .filter(name -> !text.isEmpty() && name.startsWith(text.toLowerCase(Locale.ROOT)))
        .findFirst()
        .map(ALL::get)
        .orElseThrow(
            () ->
                new SyntaxException(
                    SyntaxException.quote(text)
                        + " is not a unit; use Seconds, Minutes, Hours, Percent, SecPer, MinPer or HourPer"));
  }

  String heading(String resource) {
    return perHour == 0
        ? "Percentage of Total"
        : resource + " " + name + (needsCapacity ? "/Percentage of Total" : "");
  }

  int width() {
    return needsCapacity && perHour > 0 ? 18 : 9;
  }

  String format(double hours, double capacityHours) {
    String percent =
        String.format(Locale.ROOT, "%.2f%%", capacityHours > 0 ? 100 * hours / capacityHours : 0);
    return perHour == 0
        ? percent
        : Math.round(hours * perHour) + (needsCapacity ? "(" + percent + ")" : "");
  }
}
