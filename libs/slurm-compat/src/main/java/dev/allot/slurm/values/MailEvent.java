package dev.allot.slurm.values;

import dev.allot.slurm.SyntaxException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The events that --mail-type can ask for mail about. */
public enum MailEvent {
  BEGIN,
  END,
  FAIL,
  REQUEUE,
  /** The job has been ended at its limit. */
  TIME_LIMIT,
  /** Of an array, each task instead of the whole. */
  ARRAY_TASKS;

  private static final Pattern WITHOUT_EFFECT =
      Pattern.compile("INVALID_DEPEND|STAGE_OUT|TIME_LIMIT_[589]0");

  /**
   * The events of a list such as "BEGIN,END". As in Slurm, a word that is unknown passes beside one
   * that is known.
   *
   * @param idle is told of each word that has no effect
   */
  public static Set<MailEvent> parse(String text, Consumer<String> idle) {
    Set<MailEvent> events = EnumSet.noneOf(MailEvent.class);
    boolean known = false;
    for (String item : text.toUpperCase(Locale.ROOT).split(",", -1)) {
      String word = item.strip();
      List<MailEvent> named =
          word.equals("ALL")
              ? List.of(BEGIN, END, FAIL, REQUEUE)
              : Arrays.stream(values()).filter(event -> event.name().equals(word)).toList();
      events.addAll(named);
      boolean works = !named.isEmpty() || word.equals("NONE");
      known |= works || WITHOUT_EFFECT.matcher(word).matches();
      if (!works && !word.isEmpty()) {
        idle.accept(word);
      }
    }
    if (!known) {
      throw new SyntaxException(
          "cannot read " + SyntaxException.quote(text) + "; write it like BEGIN,END,FAIL or ALL");
    }
    return events;
  }
}
