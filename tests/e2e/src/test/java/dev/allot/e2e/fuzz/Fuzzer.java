package dev.allot.e2e.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes text from a seed: valid examples with a few changes, and soups of a grammar's tokens. */
final class Fuzzer {
  private static final long SEED = Long.getLong("allot.seed", 1);
  private static final int TIMES = Integer.getInteger("allot.fuzz", 1);
  private static final int MAX_LENGTH = 60_000;
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "00",
          "-1",
          "1",
          "60",
          "255",
          "1025",
          "2147483647",
          "2147483648",
          "4294967296",
          "999999999",
          "999999999999999",
          "999999999999999999",
          "9223372036854775807",
          "9223372036854775808",
          "1e999",
          "0.5",
          "NaN",
          "٣");
  private static final List<String> ODD =
      List.of(
          "\0", "\n", "\r", "\t", " ", "\"", "'", "\\", "%s", "$1", "\033", "\205", "\240", "ÿ",
          "İ", "ß", "\u2028", "\ufeff", "😀");

  /** Reads a text, and returns what it made of it. */
  interface Parser {
    Object read(String text) throws Exception;
  }

  private final List<String> examples;
  private final List<String> tokens;

  /** A soup begins as an example does, so that it gets past the first checks. */
  Fuzzer(List<String> examples, List<String> tokens) {
    this.examples = examples;
    this.tokens = tokens;
  }

  /** Tokens that are written with blanks between them. */
  static List<String> words(String text) {
    return List.of(text.strip().split("\\s+", -1));
  }

  /** So many, times -Dallot.fuzz. */
  Stream<String> inputs(int rounds) {
    Random random = new Random(SEED);
    return Stream.generate(() -> input(random)).limit((long) rounds * TIMES);
  }

  static String replay() {
    return "-Dallot.seed=" + SEED + " -Dallot.fuzz=" + TIMES;
  }

  /**
   * Each input must be read, or refused by this exception with a message, and what comes out must
   * not dwarf it.
   */
  void check(int rounds, Class<? extends Exception> refusal, Parser parser) throws Exception {
    for (String example : examples) {
      parser.read(example);
    }
    Map<String, String> faults = new TreeMap<>();
    inputs(rounds)
        .forEach(
            input -> {
              String fault = fault(input, refusal, parser);
              if (!fault.isEmpty() && !faults.containsKey(fault)) {
                String least = shrunk(input, text -> fault(text, refusal, parser).equals(fault));
                faults.put(
                    fault,
                    "%,d characters: %.300s".formatted(least.length(), least.replace("\n", "\\n")));
              }
            });
    assertThat(faults).as(replay()).isEmpty();
  }

  private static String fault(String input, Class<? extends Exception> refusal, Parser parser) {
    long most = 10_000 + 100L * input.length();
    try {
      return String.valueOf(parser.read(input)).length() > most ? "too much output" : "";
    } catch (Exception | StackOverflowError | AssertionError thrown) {
      String message = Objects.requireNonNullElse(thrown.getMessage(), "");
      if (refusal.isInstance(thrown) && !message.isBlank() && message.length() <= most) {
        return "";
      }
      return thrown.getClass().getSimpleName()
          + " at "
          + Arrays.stream(thrown.getStackTrace())
              .filter(frame -> frame.getClassName().startsWith("dev.allot."))
              .findFirst()
              .map(String::valueOf)
              .orElse("some depth");
    }
  }

  private static String shrunk(String input, Predicate<String> fails) {
    String least = input;
    for (int size = input.length() / 2; size > least.length() / 200; size /= 2) {
      for (int at = 0; at + size <= least.length(); ) {
        String shorter = least.substring(0, at) + least.substring(at + size);
        if (fails.test(shorter)) {
          least = shorter;
        } else {
          at += size;
        }
      }
    }
    return least;
  }

  private String input(Random random) {
    StringBuilder text = new StringBuilder(pick(examples, random));
    if (random.nextInt(4) == 0) {
      text.setLength(random.nextInt(text.length()));
      for (int left = random.nextInt(12); left >= 0; left--) {
        text.append(pick(random.nextInt(5) == 0 ? NUMBERS : tokens, random));
      }
    } else {
      for (int left = random.nextInt(3); left >= 0; left--) {
        mutate(text, random);
      }
    }
    return text.substring(0, Math.min(text.length(), MAX_LENGTH));
  }

  private void mutate(StringBuilder text, Random random) {
    int from = random.nextInt(text.length() + 1);
    int to = Math.min(text.length(), from + random.nextInt(12));
    switch (random.nextInt(8)) {
      case 0 -> text.delete(from, to);
      case 1 -> text.insert(from, pick(ODD, random));
      case 2 -> text.insert(from, pick(tokens, random));
      case 3 -> text.replace(from, to, pick(tokens, random));
      case 4 -> {
        String other = pick(examples, random);
        text.replace(from, text.length(), other.substring(random.nextInt(other.length())));
      }
      case 5 -> {
        // Deep enough for whatever recurses to overflow.
        String piece = random.nextBoolean() ? text.substring(from, to) : pick(tokens, random);
        text.insert(from, piece.repeat(random.nextInt(10) == 0 ? 5_000 : 2));
      }
      default -> {
        Matcher number = NUMBER.matcher(text);
        if (number.find(from)) {
          text.replace(number.start(), number.end(), pick(NUMBERS, random));
        }
      }
    }
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
