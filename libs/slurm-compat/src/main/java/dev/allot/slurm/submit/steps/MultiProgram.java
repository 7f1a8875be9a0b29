package dev.allot.slurm.submit.steps;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The file of --multi-prog, in which each line has some ranks and the command that they run. */
public final class MultiProgram {
  private static final Pattern WORD = Pattern.compile("(?:'[^']*+'|\\\\.|[^\\s'\\\\]++)++");
  private static final Pattern SPECIAL = Pattern.compile("'[^']*+'|\\\\.|%[to]");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?");

  /** It has no ranks if it is for all that no earlier line names. */
  private record Line(BitSet ranks, List<String> command, String origin) {}

  private final List<Line> lines = new ArrayList<>();
  private final BitSet named = new BitSet();
  private final List<String> further;

  /** Each command is followed by the further arguments. */
  public MultiProgram(String file, String text, List<String> further) {
    this.further = further;
    int number = 0;
    for (String line : text.replace("\uFEFF", "").replaceAll("\\\\\\R", " ").lines().toList()) {
      String origin = SyntaxException.quote(file) + ", line " + ++number;
      List<String> words = line.strip().startsWith("#") ? List.of() : words(line, origin);
      if (words.size() == 1) {
        throw new RefusalException(origin + ": the ranks have no command; write it after them");
      }
      if (!words.isEmpty()) {
        lines.add(
            new Line(ranks(words.getFirst(), origin), words.subList(1, words.size()), origin));
      }
    }
  }

  /** The words as they are written. Only single quotes and backslashes protect a blank. */
  private static List<String> words(String line, String origin) {
    if (!WORD.matcher(line).replaceAll("").isBlank()) {
      throw new RefusalException(origin + ": a quote is never closed; close it on the same line");
    }
    return WORD.matcher(line).results().map(MatchResult::group).toList();
  }

  private static String expanded(String word, String rank, String place) {
    return SPECIAL
        .matcher(word)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    switch (found.group().charAt(0)) {
                      case '%' -> found.group().equals("%t") ? rank : place;
                      case '\'' -> found.group().substring(1, found.group().length() - 1);
                      default -> found.group().substring(1);
                    }));
  }

  private BitSet ranks(String list, String origin) {
    BitSet ranks = new BitSet();
    for (String item : list.equals("*") ? new String[0] : list.split(",", -1)) {
      Matcher range = RANGE.matcher(item);
      int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
      int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first < 0 || last < first) {
        throw new RefusalException(
            origin
                + ": cannot read the ranks "
                + SyntaxException.quote(list)
                + "; write them like 0,2-5 or *");
      }
      ranks.set(first, last + 1);
    }
    if (ranks.intersects(named)) {
      throw new RefusalException(
          origin + ": an earlier line has one of these ranks already; name each once");
    }
    named.or(ranks);
    return ranks;
  }

  /** How many tasks it takes for every rank that is named to exist. */
  public int leastTasks() {
    return named.length();
  }

  /** The command of each rank, with %t as the rank and %o as its place among those of its line. */
  public List<List<String>> commands(int tasks) {
    Map<Integer, List<String>> commands = new TreeMap<>();
    for (Line line : lines) {
      if (line.ranks().length() > tasks) {
        throw new RefusalException(
            "%s: there is no rank %d among %d tasks; give more with --ntasks"
                .formatted(line.origin(), line.ranks().length() - 1, tasks));
      }
      boolean rest = line.ranks().isEmpty();
      int[] ranks =
          (rest
                  ? IntStream.range(0, tasks).filter(rank -> !named.get(rank))
                  : line.ranks().stream())
              .toArray();
      for (int offset = 0; offset < ranks.length; offset++) {
        String rank = Integer.toString(ranks[offset]);
        String place = rest ? rank : Integer.toString(offset);
        commands.putIfAbsent(
            ranks[offset],
            Stream.concat(
                    line.command().stream().map(word -> expanded(word, rank, place)),
                    further.stream())
                .toList());
      }
    }
    IntStream.range(0, tasks)
        .filter(rank -> !commands.containsKey(rank))
        .findFirst()
        .ifPresent(
            rank -> {
              throw new RefusalException(
                  "the file of --multi-prog has no line for task %d; add one, or one for *"
                      .formatted(rank));
            });
    return List.copyOf(commands.values());
  }
}
