package dev.allot.slurm.imports;

import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One "Key=value" of slurm.conf. Reading a bad value throws an error that names its place.
 *
 * @param place such as "slurm.conf:12"
 */
record ConfEntry(String name, String value, String place) {
  private static final Pattern NUMBER = Pattern.compile("\\+?(\\d{1,15})([kK]?)");

  String key() {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Whether the value matches, in any case. */
  boolean is(String pattern) {
    return value.matches("(?i)" + pattern);
  }

  /** UNLIMITED is 0, as it is in Allot. */
  long number() {
    Matcher match = NUMBER.matcher(value);
    if (is("unlimited|infinite|-1")) {
      return 0;
    }
    if (!match.matches()) {
      throw wrong("give a whole number, with no unit or separator");
    }
    return Long.parseLong(match.group(1)) * (match.group(2).isEmpty() ? 1 : 1024);
  }

  int number(int most) {
    if (number() > most) {
      throw wrong("give at most " + most);
    }
    return (int) number();
  }

  /** Zero for no limit. */
  Duration time() {
    // Slurm takes any number of days, and 100 years are as good as no limit.
    if (is("none|[1-9]\\d{5,}-[\\d:]+|([4-9]\\d|3[7-9])\\d{3}-[\\d:]+")) {
      return Duration.ZERO;
    }
    try {
      return TimeSpans.parseLimit(value);
    } catch (SyntaxException e) {
      throw wrong(String.valueOf(e.getMessage()));
    }
  }

  boolean yes() {
    if (!is("yes|up|true|1|no|down|false|0")) {
      throw wrong("give YES or NO");
    }
    return is("yes|up|true|1");
  }

  List<String> items() {
    return GivenOption.items(value);
  }

  /** The items as pairs of their own; one without "=" has an empty value. */
  List<ConfEntry> parts() {
    return items().stream()
        .map(item -> item.split("=", 2))
        .map(sides -> new ConfEntry(sides[0], sides.length == 1 ? "" : sides[1], place))
        .toList();
  }

  /** With its place, and without a password. */
  String shown() {
    String text = value.length() > 80 ? value.substring(0, 80) + "..." : value;
    return place + ": " + name + (value.isEmpty() || key().contains("pass") ? "" : "=" + text);
  }

  SyntaxException wrong(String advice) {
    return new SyntaxException(Printable.line(shown() + ": " + advice));
  }
}
