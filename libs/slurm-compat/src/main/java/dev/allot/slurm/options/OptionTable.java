package dev.allot.slurm.options;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Defines a command's options, and parses command lines as GNU getopt_long does. */
public final class OptionTable {
  private static final Set<String> OFF = Set.of("0", "no", "false");

  private final SortedMap<String, Option> byName = new TreeMap<>();
  private final Map<String, Option> byLetter = new HashMap<>();
  private final List<Option> options;

  private final List<Variable> variables;

  public OptionTable(List<Option> options) {
    this(options, List.of());
  }

  private OptionTable(List<Option> options, List<Variable> variables) {
    this.variables = variables;
    this.options = List.copyOf(options);
    for (Option option : options) {
      byName.put(option.name(), option);
      if (!option.letter().isEmpty()) {
        byLetter.put(option.letter(), option);
      }
    }
  }

  public OptionTable plus(List<Option> more) {
    return new OptionTable(Stream.concat(options.stream(), more.stream()).toList(), variables);
  }

  /** The same, with the variables that stand for no single option. */
  public OptionTable reading(Variable... read) {
    return new OptionTable(options, List.of(read));
  }

  public List<Variable> variables() {
    return variables;
  }

  /**
   * The options that variables stand for. One that takes no value is off if set to 0, no or false.
   */
  public List<GivenOption> ofVariables(Map<String, String> environment) {
    List<GivenOption> given = new ArrayList<>();
    for (Option option : options) {
      for (String variable : option.variables()) {
        String value = environment.get(variable);
        if (value != null
            && (option.value() != Option.Value.NONE
                || !OFF.contains(value.toLowerCase(Locale.ROOT)))) {
          given.add(new GivenOption(option, new Argument(value, variable)));
        }
      }
    }
    return given;
  }

  /** Adds the options that variables stand for, where those are not typed and not empty. */
  public Arguments withVariables(Arguments typed, Map<String, String> environment) {
    Stream<GivenOption> more =
        ofVariables(environment).stream()
            .filter(
                given ->
                    !typed.has(given.name())
                        && (given.option().value() == Option.Value.NONE
                            || !given.value().isBlank()));
    return new Arguments(Stream.concat(more, typed.options().stream()).toList(), typed.operands());
  }

  public List<Option> options() {
    return options;
  }

  public List<Option> options(Option.Support support) {
    return options.stream().filter(option -> option.support() == support).toList();
  }

  /** Parses options wherever they stand among the operands. */
  public Arguments parse(List<Argument> words) {
    return read(words, false);
  }

  /** Parses up to the first operand; all that follows it is an operand too. */
  public Arguments parseLeading(List<Argument> words) {
    return read(words, true);
  }

  /** One line for each option that works, then the names of those that are ignored. */
  public String help() {
    StringBuilder text = new StringBuilder();
    for (Option option : options(Option.Support.WORKS)) {
      text.append(
          "  %-32s %s\n"
              .formatted(
                  (option.letter().isEmpty() ? "    " : "") + option.synopsis(), option.note()));
    }
    for (Option option : options(Option.Support.IGNORED)) {
      text.append("      %-28s Only warns: %s\n".formatted("--" + option.name(), option.note()));
    }
    return text.append("Slurm's other options are recognized and refused by name.\n").toString();
  }

  private Arguments read(List<Argument> words, boolean stopAtOperand) {
    List<GivenOption> given = new ArrayList<>();
    List<Argument> operands = new ArrayList<>();
    Iterator<Argument> rest = words.iterator();
    while (rest.hasNext()) {
      Argument word = rest.next();
      if (word.text().equals("--")) {
        break;
      } else if (word.text().startsWith("--")) {
        given.add(readLong(word, rest));
      } else if (word.text().startsWith("-") && word.text().length() > 1) {
        readBundle(word, rest, given);
      } else {
        operands.add(word);
        if (stopAtOperand) {
          break;
        }
      }
    }
    rest.forEachRemaining(operands::add);
    return new Arguments(given, operands);
  }

  private GivenOption readLong(Argument word, Iterator<Argument> rest) {
    int equals = word.text().indexOf('=');
    Option option =
        find(word.text().substring(2, equals < 0 ? word.text().length() : equals), word);
    if (equals < 0) {
      return detached(option, word, rest);
    }
    if (option.value() == Option.Value.NONE) {
      throw new SyntaxException(
          word.locate(
              "option '--"
                  + option.name()
                  + "' takes no value; remove the '=' and what follows it"));
    }
    return new GivenOption(option, new Argument(word.text().substring(equals + 1), word.origin()));
  }

  private void readBundle(Argument word, Iterator<Argument> rest, List<GivenOption> given) {
    String text = word.text();
    for (int i = 1; i < text.length(); i++) {
      String letter = Character.toString(text.codePointAt(i));
      Option option = byLetter.get(letter);
      if (option == null) {
        throw new SyntaxException(
            word.locate("invalid option -- " + quote(letter) + "; --help lists the options"));
      }
      if (option.value() != Option.Value.NONE && i + 1 < text.length()) {
        given.add(new GivenOption(option, new Argument(text.substring(i + 1), word.origin())));
        return;
      }
      given.add(detached(option, word, rest));
    }
  }

  private static GivenOption detached(Option option, Argument word, Iterator<Argument> rest) {
    if (option.value() != Option.Value.REQUIRED) {
      return new GivenOption(option, new Argument("", word.origin()));
    }
    if (!rest.hasNext()) {
      throw new SyntaxException(
          word.locate(
              "option " + quote(word.text()) + " requires an argument: " + option.synopsis()));
    }
    return new GivenOption(option, new Argument(rest.next().text(), word.origin()));
  }

  private Option find(String prefix, Argument word) {
    Option exact = byName.get(prefix);
    if (exact != null) {
      return exact;
    }
    SortedMap<String, Option> candidates = byName.subMap(prefix, prefix + Character.MAX_VALUE);
    if (candidates.isEmpty() || prefix.isEmpty()) {
      throw new SyntaxException(
          word.locate("unrecognized option " + quote(word.text()) + "; --help lists the options"));
    }
    if (candidates.size() > 1) {
      throw new SyntaxException(
          word.locate(
              "option "
                  + quote(word.text())
                  + " is ambiguous; write one of --"
                  + String.join(", --", candidates.keySet())));
    }
    return candidates.firstEntry().getValue();
  }
}
