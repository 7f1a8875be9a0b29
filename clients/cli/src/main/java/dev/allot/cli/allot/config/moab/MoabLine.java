package dev.allot.cli.allot.config.moab;

import dev.allot.slurm.site.SiteFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A line of moab.cfg, such as {@code RMCFG[base] TYPE=NATIVE}, with those that continue it.
 *
 * @param parameter in upper case
 * @param index what is in the brackets, if anything
 */
record MoabLine(String place, String parameter, String index, String rest) {
  private static final Pattern CODE =
      Pattern.compile("(?:#INCLUDE\\b)?(?:\"[^\"]*+\"|'[^']*+'|[^#])*+");
  private static final Pattern HEAD =
      Pattern.compile("([^\\s\\[=]*)\\s*(?:\\[([^]]*)])?\\s*(.*)", Pattern.DOTALL);
  private static final Pattern WORD =
      Pattern.compile(
          "([^\\s=]*+)(?:\\s*+=(?!\\s++\\w++\\s*+=)\\s*+(?:\"([^\"]*+)\"|'([^']*+)'|(\\S*+))|=)?");

  /** The name is in upper case. The value is empty if there is none. */
  record Attribute(String place, String name, String value) {}

  static List<MoabLine> read(SiteFile file) {
    List<MoabLine> lines = new ArrayList<>();
    List<String> texts = file.text().replaceAll("\\h", " ").lines().toList();
    for (int next = 0; next < texts.size(); ) {
      String place = file.place(next + 1L);
      StringBuilder whole = new StringBuilder();
      boolean continues = true;
      while (continues && next < texts.size()) {
        Matcher code = CODE.matcher(texts.get(next++).strip());
        String text = code.lookingAt() ? code.group().strip() : "";
        continues = text.endsWith("\\");
        whole.append(text, 0, text.length() - (continues ? 1 : 0)).append(' ');
      }
      Matcher head = HEAD.matcher(whole.toString().strip());
      if (head.matches() && !head.group().isEmpty()) {
        lines.add(
            new MoabLine(
                place,
                head.group(1).toUpperCase(Locale.ROOT),
                Objects.toString(head.group(2), "").strip(),
                head.group(3)));
      }
    }
    return lines;
  }

  List<Attribute> attributes() {
    return WORD.matcher(rest)
        .results()
        .filter(word -> !word.group().isEmpty())
        .map(
            word ->
                new Attribute(
                    place,
                    word.group(1).toUpperCase(Locale.ROOT),
                    Stream.of(word.group(2), word.group(3), word.group(4))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse("")))
        .toList();
  }
}
