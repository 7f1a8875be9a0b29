package dev.allot.slurm.values;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Expands and compresses host lists such as {@code n[01-04,9],g1}, keeping order and repeats. */
public final class HostList {
  /** The most names that one list may stand for. */
  public static final int MAX_NAMES = 1_000_000;

  /** Natural order: n2 comes before n10. Consistent with equals. */
  public static final Comparator<String> ORDER = HostList::compare;

  private static final int MAX_NAME_LENGTH = 255;
  private static final int MAX_DIGITS = 18;
  private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

  /** Consecutive numbers, padded with zeros to a width. */
  private record Range(long first, long last, int width) {
    String format(long number) {
      String digits = Long.toString(number);
      return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }

    String text() {
      return first == last ? format(first) : format(first) + "-" + format(last);
    }
  }

  /** Literal text and the bracket group after it, which has no ranges at the end of a name. */
  private record Part(String text, List<Range> ranges) {}

  private HostList() {}

  /** Lists the names. A list past {@link #MAX_NAMES} is refused before anything is expanded. */
  public static List<String> expand(String list) {
    List<String> names = new ArrayList<>();
    for (List<Part> term : parse(list)) {
      expand("", term, names);
    }
    return Collections.unmodifiableList(names);
  }

  private static void expand(String head, List<Part> parts, List<String> names) {
    Part part = parts.getFirst();
    if (part.ranges().isEmpty()) {
      names.add(head + part.text());
    }
    for (Range range : part.ranges()) {
      for (long number = range.first(); number <= range.last(); number++) {
        expand(head + part.text() + range.format(number), parts.subList(1, parts.size()), names);
      }
    }
  }

  /** Refuses what {@link #expand} would, at a cost that follows the length of the text. */
  public static void check(String list) {
    parse(list);
  }

  /** How many names {@link #expand} would list, at the cost of {@link #check}. */
  public static long size(String list) {
    return parse(list).stream().mapToLong(term -> count(list, term)).sum();
  }

  /** Folds the last number of neighbouring names that are otherwise the same. */
  public static String compress(List<String> names) {
    List<Part> parts = new ArrayList<>();
    for (String name : names) {
      int start = name.length();
      while (start > 0 && name.length() - start < MAX_DIGITS && isDigit(name.charAt(start - 1))) {
        start--;
      }
      String prefix = name.substring(0, start);
      String digits = name.substring(start);
      if (digits.isEmpty()
          || parts.isEmpty()
          || parts.getLast().ranges().isEmpty()
          || !parts.getLast().text().equals(prefix)) {
        parts.add(new Part(prefix, new ArrayList<>()));
      }
      if (!digits.isEmpty()) {
        extend(parts.getLast().ranges(), digits);
      }
    }
    return parts.stream().map(HostList::fold).collect(Collectors.joining(","));
  }

  private static void extend(List<Range> ranges, String digits) {
    long number = Long.parseLong(digits);
    if (!ranges.isEmpty() && ranges.getLast().format(ranges.getLast().last() + 1).equals(digits)) {
      Range previous = ranges.removeLast();
      ranges.add(new Range(previous.first(), number, previous.width()));
    } else {
      ranges.add(new Range(number, number, digits.length()));
    }
  }

  private static String fold(Part part) {
    String numbers = part.ranges().stream().map(Range::text).collect(Collectors.joining(","));
    return part.text()
        + (numbers.contains(",") || numbers.contains("-") ? "[" + numbers + "]" : numbers);
  }

  private static List<List<Part>> parse(String list) {
    List<List<Part>> terms = new ArrayList<>();
    List<Part> term = new ArrayList<>();
    long total = 0;
    int start = 0;
    for (int i = 0; i <= list.length(); i++) {
      char next = i < list.length() ? list.charAt(i) : ',';
      if (next == '[') {
        int close = list.indexOf(']', i);
        if (close < 0) {
          throw invalid(list, "a '[' is never closed");
        }
        term.add(new Part(list.substring(start, i), ranges(list, list.substring(i + 1, close))));
        i = close;
        start = close + 1;
      } else if (next == ']') {
        throw invalid(list, "a ']' has no '['");
      } else if (next == ',' || Character.isWhitespace(next)) {
        if (i > start || !term.isEmpty()) {
          term.add(new Part(list.substring(start, i), List.of()));
          total += count(list, term);
          if (total > MAX_NAMES) {
            throw new SyntaxException(
                "host list " + quote(list) + " has more than 1,000,000 names; narrow its ranges");
          }
          terms.add(term);
          term = new ArrayList<>();
        }
        start = i + 1;
      }
    }
    return terms;
  }

  /** The number of names in a term, or just past the limit if there are more. */
  private static long count(String list, List<Part> term) {
    long names = 1;
    long length = 0;
    for (Part part : term) {
      long choices = 0;
      int digits = 0;
      for (Range range : part.ranges()) {
        choices = Math.min(MAX_NAMES + 1, choices + range.last() - range.first() + 1);
        digits = Math.max(digits, range.format(range.last()).length());
      }
      names = Math.min(MAX_NAMES + 1, names * Math.max(1, choices));
      length += part.text().length() + digits;
    }
    if (length > MAX_NAME_LENGTH) {
      throw invalid(list, "a name is longer than " + MAX_NAME_LENGTH + " characters");
    }
    return names;
  }

  private static List<Range> ranges(String list, String group) {
    List<Range> ranges = new ArrayList<>();
    for (String text : group.split(",", -1)) {
      Matcher match = RANGE.matcher(text.strip());
      if (!match.matches()) {
        throw invalid(list, quote(text) + " is not a number or a range");
      }
      long first = Long.parseLong(match.group(1));
      long last = match.group(2) == null ? first : Long.parseLong(match.group(2));
      if (last < first) {
        throw invalid(list, "the range " + quote(text) + " runs backwards");
      }
      ranges.add(new Range(first, last, match.group(1).length()));
    }
    return ranges;
  }

  private static SyntaxException invalid(String list, String cause) {
    return new SyntaxException(
        "invalid host list " + quote(list) + ": " + cause + "; write it like n[1-4,7],g1");
  }

  private static int compare(String left, String right) {
    int i = 0;
    int j = 0;
    while (i < left.length() && j < right.length()) {
      int order;
      if (isDigit(left.charAt(i)) && isDigit(right.charAt(j))) {
        // As in Slurm, the shorter run of digits comes first, which keeps names of one padding
        // together.
        int width = digitsAt(left, i);
        order = Integer.compare(width, digitsAt(right, j));
        for (int k = 0; order == 0 && k < width; k++) {
          order = Character.compare(left.charAt(i++), right.charAt(j++));
        }
      } else {
        order = Character.compare(left.charAt(i++), right.charAt(j++));
      }
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.length() - i, right.length() - j);
  }

  private static int digitsAt(String name, int start) {
    int end = start;
    while (end < name.length() && isDigit(name.charAt(end))) {
      end++;
    }
    return end - start;
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }
}
