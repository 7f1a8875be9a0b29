package dev.allot.cli.documents;

import dev.allot.cli.shell.Shell;
import dev.allot.slurm.Printable;
import java.util.List;

/**
 * What becomes of one setting.
 *
 * @param changes each value before and after
 */
record Outcome(Verb verb, String title, List<String> changes) {
  enum Verb {
    CREATE("Created", "Would create"),
    SET("Set", "Would set"),
    KEEP("Kept", "Would keep"),
    DELETE("Deleted", "Would delete"),
    MISS("There is no", "There is no");

    private final String done;
    private final String foreseen;

    Verb(String done, String foreseen) {
      this.done = done;
      this.foreseen = foreseen;
    }
  }

  static Outcome kept(Document document) {
    return new Outcome(Verb.KEEP, document.title(), List.of());
  }

  void printForeseen(Shell shell) {
    print(shell, (verb == Verb.SET && changes.isEmpty() ? Verb.KEEP : verb).foreseen, changes);
  }

  void printDone(Shell shell) {
    print(shell, verb.done, verb == Verb.SET ? changes : List.of());
  }

  private void print(Shell shell, String words, List<String> lines) {
    shell.out().println(words + " " + title);
    lines.forEach(line -> shell.out().println("  " + Printable.line(line)));
  }
}
