package dev.allot.client.apply;

import dev.allot.slurm.Printable;
import java.util.List;
import java.util.stream.Stream;

/**
 * What applying a document did, or would do, to its setting.
 *
 * @param changes each value before and after
 */
public record ApplyOutcome(Verb verb, String title, List<String> changes) {
  public enum Verb {
    CREATE("Created", "Would create"),
    SET("Set", "Would set"),
    KEEP("Kept", "Would keep"),
    DELETE("Deleted", "Would delete"),
    MISS("There is no", "There is no");

    private final String done;
    private final String preview;

    Verb(String done, String preview) {
      this.done = done;
      this.preview = preview;
    }
  }

  static ApplyOutcome kept(Document document) {
    return new ApplyOutcome(Verb.KEEP, document.title(), List.of());
  }

  /** The lines that a dry run prints. */
  public List<String> previewLines() {
    return lines((verb == Verb.SET && changes.isEmpty() ? Verb.KEEP : verb).preview, changes);
  }

  /** The lines that say what was done. */
  public List<String> doneLines() {
    return lines(verb.done, verb == Verb.SET ? changes : List.of());
  }

  private List<String> lines(String words, List<String> details) {
    return Stream.concat(
            Stream.of(words + " " + title),
            details.stream().map(line -> "  " + Printable.line(line)))
        .toList();
  }
}
