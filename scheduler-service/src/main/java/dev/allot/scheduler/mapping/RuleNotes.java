package dev.allot.scheduler.mapping;

import dev.allot.api.v1.RuleEffect;
import dev.allot.engine.events.Outcome;
import java.util.List;
import java.util.StringJoiner;

/** Words what the site's rules did to a job. */
public final class RuleNotes {
  private RuleNotes() {}

  public static List<String> warnings(List<Outcome.RuleNote> notes) {
    return notes.stream()
        .filter(note -> !note.warning().isEmpty())
        .map(note -> note.warning() + " (site rule " + note.rule() + ")")
        .distinct()
        .toList();
  }

  public static List<RuleEffect> effects(List<Outcome.RuleNote> notes) {
    return notes.stream()
        .map(
            note -> {
              StringJoiner done =
                  new StringJoiner("; ").setEmptyValue("matched, and changed nothing");
              if (!note.changes().isEmpty()) {
                done.add("set " + String.join(", ", note.changes()));
              }
              if (!note.warning().isEmpty()) {
                done.add("warned");
              }
              if (note.last()) {
                done.add("ended the rules");
              }
              return RuleEffect.newBuilder()
                  .setRule(note.rule())
                  .setMessage(done.toString())
                  .build();
            })
        .toList();
  }
}
