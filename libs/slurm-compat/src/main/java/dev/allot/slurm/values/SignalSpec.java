package dev.allot.slurm.values;

import dev.allot.api.internal.v1.LimitWarning;
import dev.allot.slurm.SyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of --signal, {@code [B:]SIGNAL[@SECONDS]}. */
public final class SignalSpec {
  private static final Pattern FORM = Pattern.compile("(?i)([BR]{1,2}:)?(\\w++)(?:@(\\d{1,5}))?");
  private static final int USUAL_SECONDS = 60;
  private static final int MOST_SECONDS = 65_535;

  private SignalSpec() {}

  public static LimitWarning parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new SyntaxException(
          "cannot read " + SyntaxException.quote(text) + "; write it like B:USR1@60");
    }
    int seconds = parts.group(3) == null ? USUAL_SECONDS : Integer.parseInt(parts.group(3));
    if (seconds > MOST_SECONDS) {
      throw new SyntaxException(seconds + " seconds is too long; give at most " + MOST_SECONDS);
    }
    return LimitWarning.newBuilder()
        .setSignal(Signals.name(parts.group(2)))
        .setScriptOnly(has(text, "B"))
        .setSeconds(seconds)
        .build();
  }

  /** Whether it also asks to run into reservations, by "R:". */
  public static boolean overlapsReservations(String text) {
    return has(text, "R");
  }

  private static boolean has(String text, String flag) {
    return text.substring(0, text.indexOf(':') + 1).toUpperCase(Locale.ROOT).contains(flag);
  }
}
