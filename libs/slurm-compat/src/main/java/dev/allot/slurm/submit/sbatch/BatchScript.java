package dev.allot.slurm.submit.sbatch;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Components;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A parsed batch script: its text, its directives, and warnings of lines that are ignored. */
record BatchScript(
    String text, List<OptionSource> directives, List<String> warnings, List<Foreign> foreign) {
  /** A #PBS, #MSUB or #BSUB line. It is split into words only if it is obeyed. */
  record Foreign(boolean isPbs, String text, String origin) {}

  private static final String DIRECTIVE = "#SBATCH";
  private static final String OLD_DIRECTIVE = "#SLURM";
  private static final int MAX_WORDS = 10_000;
  private static final Pattern DOS_LINE_END = Pattern.compile("(?<!\r)\r++\n");
  private static final Pattern FOREIGN = Pattern.compile("#(?:PBS|MSUB|BSUB)\\s+-");
  private static final String TYPOGRAPHIC_QUOTES = "‘’“”";
  private static final String NO_INTERPRETER =
      "line 1: This does not look like a batch script. Its first line must start with #! and name an interpreter, as in #!/bin/bash";

  /** The script with plain line ends, whatever its directives say. */
  static String checked(String raw) {
    String text = normalize(raw);
    if (!text.startsWith("#!")) {
      throw new RefusalException(NO_INTERPRETER);
    }
    return text;
  }

  static BatchScript read(String raw) {
    String text = normalize(raw);
    if (text.startsWith("#!")) {
      return scan(text);
    }
    // Both faults are told at once, so that mending the first does not just uncover the second.
    try {
      scan(text);
    } catch (SyntaxException fault) {
      throw new RefusalException(fault.getMessage() + ". Also, " + NO_INTERPRETER);
    }
    throw new RefusalException(NO_INTERPRETER);
  }

  private static BatchScript scan(String text) {
    List<Argument> words = new ArrayList<>();
    // Each problem is told once, at its first line, so that no script draws many warnings.
    Map<String, String> problems = new LinkedHashMap<>();
    List<Foreign> foreign = new ArrayList<>();
    int firstCommand = 0;
    int number = 0;
    for (int start = 0, end; start < text.length(); start = end + 1) {
      end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      String line = text.substring(start, end);
      String content = line.stripLeading();
      number++;
      if (!content.startsWith("#")) {
        firstCommand = firstCommand == 0 && !content.isEmpty() ? number : firstCommand;
        continue;
      }
      String origin = "line " + number;
      Consumer<String> warn = problem -> problems.putIfAbsent(problem, origin + ": " + problem);
      if (content.startsWith(DIRECTIVE) && firstCommand > 0) {
        warn.accept(
            "#SBATCH lines after the first command (line "
                + firstCommand
                + ") are ignored; move them above it");
      }
      boolean isForeign = FOREIGN.matcher(content).lookingAt();
      if (isForeign && (firstCommand > 0 || !line.startsWith("#"))) {
        warn.accept(
            "a #PBS, #MSUB or #BSUB line that is indented or follows a command is ignored; move it to the top");
        continue;
      }
      if (firstCommand > 0) {
        continue;
      }
      if (line.startsWith(DIRECTIVE)) {
        split(line.substring(DIRECTIVE.length()), origin, words, warn);
      } else if (content.startsWith(DIRECTIVE)) {
        warn.accept("an indented #SBATCH line is ignored; start it in the first column");
      } else if (line.startsWith(OLD_DIRECTIVE + " -")) {
        warn.accept("#SLURM is obsolete; write #SBATCH");
        split(line.substring(OLD_DIRECTIVE.length()), origin, words, warn);
      } else if (line.regionMatches(true, 0, DIRECTIVE + " -", 0, DIRECTIVE.length() + 2)) {
        warn.accept("the line is ignored; write #SBATCH in capitals");
      } else if (isForeign) {
        foreign.add(
            new Foreign(
                !line.startsWith("#BSUB"),
                line.substring(line.startsWith("#PBS") ? "#PBS".length() : "#MSUB".length()),
                origin));
      }
    }
    return new BatchScript(text, parse(words), List.copyOf(problems.values()), foreign);
  }

  private static String normalize(String raw) {
    String text = raw.startsWith("\uFEFF") ? raw.substring(1) : raw;
    text = text.indexOf('\r') < 0 ? text : DOS_LINE_END.matcher(text).replaceAll("\n");
    if (text.isBlank()) {
      throw new RefusalException(
          (text.isEmpty() ? "Batch script is empty!" : "Batch script contains only whitespace!")
              + " Start it with a line such as #!/bin/bash");
    }
    int nul = text.indexOf('\0');
    if (nul >= 0) {
      long line = 1 + text.chars().limit(nul).filter(character -> character == '\n').count();
      throw new RefusalException(
          "line "
              + line
              + ": the script holds a NUL character; save it as UTF-8 text, and call a binary program from a script");
    }
    int firstReturn = text.indexOf('\r');
    if (firstReturn >= 0 && text.lastIndexOf('\n', firstReturn) < 0) {
      throw new RefusalException(
          "line 1: lines end with a bare carriage return; save the script with Unix line ends");
    }
    return text;
  }

  /**
   * Quotes group, a backslash protects the next character unless that is a blank, and # ends the
   * line.
   */
  static void split(String line, String origin, List<Argument> words, Consumer<String> warn) {
    StringBuilder word = new StringBuilder();
    boolean started = false;
    char open = 0;
    for (int i = 0; i < line.length() && (open != 0 || line.charAt(i) != '#'); i++) {
      char next = line.charAt(i);
      if (next == '\\') {
        if (i + 1 == line.length()) {
          warn.accept(
              "a backslash does not continue a directive; start the next line with #SBATCH");
        } else if (open != 0 || !Character.isWhitespace(line.charAt(i + 1))) {
          word.append(line.charAt(++i));
          started = true;
        }
      } else if (open == 0 && Character.isWhitespace(next)) {
        if (started) {
          add(words, new Argument(word.toString(), origin));
        }
        word.setLength(0);
        started = false;
      } else if (open == 0 ? next == '"' || next == '\'' : next == open) {
        open = open == 0 ? next : 0;
        started = true;
      } else {
        if (open == 0 && TYPOGRAPHIC_QUOTES.indexOf(next) >= 0) {
          warn.accept("a typographic quote becomes part of the value; use plain quotes");
        }
        word.append(next);
        started = true;
      }
    }
    if (open != 0) {
      throw new SyntaxException(
          origin + ": the quote " + open + " is never closed; close it on the same line");
    }
    if (started) {
      add(words, new Argument(word.toString(), origin));
    }
  }

  private static void add(List<Argument> words, Argument word) {
    if (word.text().isEmpty()) {
      throw new SyntaxException(
          word.locate(
              "an option requires an argument that is not empty; give one, or leave the option out"));
    }
    if (words.size() == MAX_WORDS) {
      throw new RefusalException(
          word.locate("the directives have more than 10,000 words; remove those that repeat"));
    }
    words.add(word);
  }

  /** The options of each component. */
  private static List<OptionSource> parse(List<Argument> words) {
    List<Arguments> components =
        Components.ofOptions(SbatchOptions.TABLE, words, Set.of("hetjob", "packjob"));
    Arguments arguments = components.getLast();
    if (arguments.operands().isEmpty()) {
      return components.stream().map(one -> new OptionSource(one.options())).toList();
    }
    Argument stray = arguments.operands().getFirst();
    String fix;
    if (stray.text().chars().limit(1).anyMatch(first -> first > 127)) {
      fix = "it starts with a special character, so retype it with plain hyphens and blanks";
    } else {
      fix = "an option starts with '-', and a value with blanks needs quotes";
    }
    throw new SyntaxException(
        stray.locate(
            "Invalid directive found in batch script: "
                + quote(stray.text()).replaceAll("^'|'$", "")
                + "; "
                + fix));
  }
}
