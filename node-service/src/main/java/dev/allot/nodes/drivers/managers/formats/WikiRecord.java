package dev.allot.nodes.drivers.managers.formats;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One record in Moab's Wiki text format, which has an id and some attributes. The attributes' names
 * are converted to upper case, except for any part in brackets.
 */
public record WikiRecord(int line, String id, Map<String, String> attributes) {
  /** A quoted stretch, an escaped character, or a run of plain ones. */
  private static final Pattern PIECE =
      Pattern.compile("\"([^\"]*+)\"|(\\\\[#;: ])|([#;\\s]|$)|[^\"\\\\#;\\s]++|\\\\|(\")");

  private static final Pattern NAME = Pattern.compile("[A-Za-z]\\w*(\\[[^]]+])?");

  /**
   * Reads a whole answer. One bad record fails it, since half a picture would pass for lost jobs or
   * nodes.
   */
  public static List<WikiRecord> parse(String text) throws ManagerException {
    List<WikiRecord> records = new ArrayList<>();
    int number = 0;
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next().strip();
      number++;
      if (line.regionMatches(true, 0, "SC=-", 0, "SC=-".length())) {
        throw new ManagerException("it reports a failure: " + ManagerException.quote(line));
      }
      if (!line.startsWith("#") && !line.regionMatches(true, 0, "SC=", 0, "SC=".length())) {
        read(number, line, records);
      }
    }
    return records;
  }

  private static void read(int number, String line, List<WikiRecord> records)
      throws ManagerException {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    for (Matcher piece = PIECE.matcher(line); piece.find(); ) {
      if (piece.group(4) != null) {
        throw new ManagerException(
            "line %d has a quote that is not closed: %s"
                .formatted(number, ManagerException.quote(line)));
      }
      String separator = piece.group(3);
      if (separator == null) {
        word.append(piece.group(1) == null ? piece.group() : piece.group(1));
        continue;
      }
      if (!word.isEmpty()) {
        words.add(word.toString());
        word.setLength(0);
      }
      if ((separator.isEmpty() || separator.equals("#")) && !words.isEmpty()) {
        records.add(of(number, words));
        words.clear();
      }
    }
  }

  private static WikiRecord of(int number, List<String> words) throws ManagerException {
    Map<String, String> attributes = new HashMap<>();
    for (String word : words.subList(1, words.size())) {
      String[] pair = word.split("=", 2);
      if (pair.length < 2 || !NAME.matcher(pair[0]).matches()) {
        attributes.clear();
        break;
      }
      int bracket = (pair[0] + "[").indexOf('[');
      attributes.put(
          pair[0].substring(0, bracket).toUpperCase(Locale.ROOT) + pair[0].substring(bracket),
          pair[1]);
    }
    if (attributes.isEmpty() || words.getFirst().contains("=")) {
      throw new ManagerException(
          "line %d is not an id followed by ATTR=VALUE pairs: %s"
              .formatted(number, ManagerException.quote(String.join(" ", words))));
    }
    return new WikiRecord(number, unescape(words.getFirst()), attributes);
  }

  /** Empty if it is absent. */
  public String text(String name) {
    return unescape(attributes.getOrDefault(name, ""));
  }

  /** The items between colons or commas. */
  public List<String> list(String name) {
    return Stream.of(attributes.getOrDefault(name, "").split("(?<!\\\\):|,", -1))
        .filter(item -> !item.isEmpty())
        .map(WikiRecord::unescape)
        .toList();
  }

  public long number(String name, long absent, long most) throws ManagerException {
    String text = text(name);
    if (text.isEmpty()) {
      return absent;
    }
    if (!text.matches("\\d{1,18}") || Long.parseLong(text) > most) {
      throw fault(name, "is no whole number from 0 to " + most);
    }
    return Long.parseLong(text);
  }

  /** The state without its sub-state, in lower case. */
  String state() {
    return text("STATE").split(":", 2)[0].toLowerCase(Locale.ROOT);
  }

  ManagerException fault(String name, String predicate) {
    return new ManagerException(
        "line %d: %s=%s of %s %s"
            .formatted(
                line,
                name,
                ManagerException.quote(text(name)),
                ManagerException.quote(id),
                predicate));
  }

  private static String unescape(String text) {
    return text.indexOf('\\') < 0 ? text : text.replaceAll("\\\\([#;: ])", "$1");
  }
}
