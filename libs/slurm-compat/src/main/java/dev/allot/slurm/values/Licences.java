package dev.allot.slurm.values;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Parses and formats the value of --licenses, such as {@code matlab:2,ansys}. */
public final class Licences {
  private static final int MAX_KINDS = 100;
  private static final Pattern ITEM = Pattern.compile("([\\w.@-]{1,128})(?::(\\d{1,9}))?");

  private Licences() {}

  /** A licence with no count is one; one that is named twice adds up. */
  public static Map<String, Long> parse(String text) {
    String[] items = text.split(",", MAX_KINDS + 1);
    if (items.length > MAX_KINDS) {
      throw new RefusalException("a job may name at most " + MAX_KINDS + " licences");
    }
    Map<String, Long> counts = new TreeMap<>();
    for (String item : items) {
      Matcher match = ITEM.matcher(item.strip());
      if (!match.matches()) {
        throw new RefusalException(
            "cannot read " + SyntaxException.quote(item) + "; write it like matlab:2,ansys");
      }
      counts.merge(
          match.group(1), match.group(2) == null ? 1 : Long.parseLong(match.group(2)), Long::sum);
    }
    return counts;
  }

  public static String format(Map<String, Long> counts) {
    return new TreeMap<>(counts)
        .entrySet().stream()
            .map(licence -> licence.getKey() + ":" + licence.getValue())
            .collect(Collectors.joining(","));
  }
}
