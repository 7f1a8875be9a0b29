package dev.allot.slurm.values;

import dev.allot.slurm.SyntaxException;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/** The words of --hint. */
public enum Hint {
  COMPUTE_BOUND,
  MEMORY_BOUND,
  MULTITHREAD,
  NOMULTITHREAD;

  public static Set<Hint> parse(String list) {
    Set<Hint> hints = EnumSet.noneOf(Hint.class);
    for (String word : list.split(",", -1)) {
      hints.add(
          Stream.of(values())
              .filter(hint -> hint.name().equalsIgnoreCase(word))
              .findAny()
              .orElseThrow(
                  () ->
                      new SyntaxException(
                          "cannot read "
                              + SyntaxException.quote(list)
                              + "; write compute_bound, memory_bound, multithread or nomultithread")));
    }
    return hints;
  }
}
