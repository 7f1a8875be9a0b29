package dev.allot.cli.steps.pmi;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and writes the messages of PMI-1 and PMI-2. */
final class PmiMessages {
  private static final Pattern FIRST =
      Pattern.compile("(value)=(.*)|([^ =]++)=([^ ]*+)", Pattern.DOTALL);
  private static final Pattern SECOND = Pattern.compile("([^;=]++)=((?:[^;]++|;;)*+);");

  private PmiMessages() {}

  /** Pairs with spaces between them. A value comes last, and may hold spaces. */
  static Map<String, String> first(String line) {
    Map<String, String> pairs = new HashMap<>();
    for (Matcher pair = FIRST.matcher(line); pair.find(); ) {
      int group = pair.group(1) == null ? 3 : 1;
      pairs.put(pair.group(group), pair.group(group + 1));
    }
    return pairs;
  }

  /** Pairs that each end in a semicolon, which is doubled within a value. */
  static Map<String, String> second(String message) {
    Map<String, String> pairs = new HashMap<>();
    for (Matcher pair = SECOND.matcher(message); pair.find(); ) {
      pairs.put(pair.group(1), pair.group(2).replace(";;", ";"));
    }
    return pairs;
  }

  static String pair(String key, String value) {
    return key + "=" + value.replace(";", ";;") + ";";
  }
}
