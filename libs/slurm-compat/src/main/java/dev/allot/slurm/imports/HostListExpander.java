package dev.allot.slurm.imports;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.HostList;
import java.util.Collection;
import java.util.List;

/** Expands the host lists of one import, and limits how many names they yield in all. */
final class HostListExpander {
  private static final int MAX_NAMES = 5_000_000;

  private long count;

  List<String> expand(ConfEntry list) {
    List<String> names;
    try {
      names = HostList.expand(list.value());
    } catch (SyntaxException e) {
      throw new SyntaxException(list.place() + ": " + e.getMessage());
    }
    return counted(names, list);
  }

  /** For names that a word such as ALL stands for. */
  List<String> counted(Collection<String> names, ConfEntry cause) {
    count += names.size();
    if (count > MAX_NAMES) {
      throw cause.wrong(
          "the host lists stand for more than 5,000,000 names together; narrow their ranges");
    }
    return List.copyOf(names);
  }
}
