package dev.allot.sheets;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A heading that was recognized, and the position of its column.
 *
 * @param fileSystem for storage; otherwise empty
 * @param unit of a size, in lower case; empty if the cells must give it
 */
record Heading(int index, String text, AwardColumn column, String fileSystem, String unit) {
  private static final int MAX_LENGTH = 100;
  private static final Pattern WITH_UNIT = Pattern.compile("(.+?)(?: in)? ?([mgtp]i?b)");

  static Optional<Heading> of(int index, String text) {
    if (text.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    String words = text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}%]+", " ").strip();
    Matcher sized = WITH_UNIT.matcher(words);
    String unit = sized.matches() ? sized.group(2) : "";
    String key = (unit.isEmpty() ? words : sized.group(1)).replace(" ", "");
    for (AwardColumn column : AwardColumn.values()) {
      Matcher match = column.match(key);
      if ((unit.isEmpty() || column.isSize()) && match.matches()) {
        String fileSystem = "";
        if (column == AwardColumn.STORAGE || column == AwardColumn.FILES) {
          fileSystem =
              IntStream.rangeClosed(1, match.groupCount())
                  .mapToObj(match::group)
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElseThrow();
        }
        return fileSystem.matches("total|requested|used")
            ? Optional.empty()
            : Optional.of(new Heading(index, text, column, fileSystem, unit));
      }
    }
    return Optional.empty();
  }
}
