package dev.allot.slurm.commands.scontrol;

import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;

/** Parses the KEY=VALUE words of "scontrol update". Keys may be abbreviated, in any case. */
public final class Assignments {
  private final SequencedMap<String, String> left = new LinkedHashMap<>();
  private final List<String> paths = new ArrayList<>();
  private final List<String> known = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  public Assignments(List<String> words) {
    for (String word : words) {
      int equals = word.indexOf('=');
      if (equals < 1) {
        throw new SyntaxException("Invalid input: " + Printable.line(word) + "; write KEY=VALUE");
      }
      left.put(word.substring(0, equals).toLowerCase(Locale.ROOT), word.substring(equals + 1));
    }
  }

  /**
   * Takes a key, which a word names by at least its first letters, those before the bar:
   * "TimeL|imit".
   */
  public Optional<String> take(String key) {
    String whole = key.replace("|", "");
    int least = key.contains("|") ? key.indexOf('|') : key.length();
    known.add(whole);
    return left.keySet().stream()
        .filter(
            given ->
                given.length() >= least && whole.regionMatches(true, 0, given, 0, given.length()))
        .findFirst()
        .map(left::remove);
  }

  /** Takes a key that sets these fields. */
  Assignments set(String key, String fields, Consumer<String> setter) {
    take(key)
        .ifPresent(
            value -> {
              setter.accept(value);
              changes(fields);
            });
    return this;
  }

  /** Notes that these fields, with spaces between, are set. */
  void changes(String fields) {
    paths.addAll(List.of(fields.split(" ", -1)));
  }

  /** Takes keys that have no effect, for which there is then a warning. */
  Assignments ignore(String reason, String... keys) {
    for (String key : keys) {
      take(key).ifPresent(_ -> warnings.add(key.replace("|", "") + " has no effect: " + reason));
      known.removeLast();
    }
    return this;
  }

  public List<String> warnings() {
    return warnings;
  }

  /** The fields that were set. Refuses the keys that nothing took. */
  public List<String> finish() {
    if (!left.isEmpty()) {
      throw new SyntaxException(
          "Update of this parameter is not supported: "
              + Printable.line(left.firstEntry().getKey())
              + "; use "
              + String.join(
                  ", ", known.stream().distinct().filter(key -> !key.matches(".*[+-]")).toList()));
    }
    return paths.stream().distinct().toList();
  }
}
