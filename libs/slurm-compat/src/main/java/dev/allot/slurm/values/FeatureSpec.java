package dev.allot.slurm.values;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The features that a job's nodes must have, such as {@code a&(b|c)} or {@code [b|c]}.
 *
 * @param anyOf a node must have all the features of one of these; none for the empty text
 * @param alike whether all nodes must meet the same one
 * @param counts what some of the nodes must have besides, as in {@code [a*2&b*4]}
 */
public record FeatureSpec(List<List<String>> anyOf, boolean alike, List<Count> counts) {
  /** At least so many nodes must have all the features of one of these lists. */
  public record Count(List<List<String>> anyOf, int nodes) {}

  public static final int MAX_COUNTS = 32;
  public static final int MAX_LENGTH = 4096;
  public static final int MAX_ALTERNATIVES = 256;
  public static final int MAX_DEPTH = 16;

  /** As in Slurm, operators apply from left to right: "a|b&c" is "(a|b)&c". */
  public static FeatureSpec parse(String text) {
    if (text.isBlank()) {
      return new FeatureSpec(List.of(), false, List.of());
    }
    Reader reader = new Reader(text);
    if (text.length() > MAX_LENGTH) {
      throw reader.invalid("it is longer than 4,096 characters");
    }
    List<List<String>> anyOf = reader.expression(0);
    if (reader.peek() != Reader.END) {
      throw reader.unexpected();
    }
    // Otherwise "alike" would also bind the alternatives outside the brackets.
    if (reader.alike && reader.looseChoice) {
      throw reader.invalid("with '[...]', every '|' must be inside the brackets");
    }
    if (reader.counts.isEmpty()) {
      return new FeatureSpec(anyOf, reader.alike, List.of());
    }
    if (reader.counts.size() > MAX_COUNTS) {
      throw reader.invalid("it has more than " + MAX_COUNTS + " counts");
    }
    return new FeatureSpec(anyOf, reader.alike, List.copyOf(reader.counts));
  }

  private static final class Reader {
    static final int END = -1;
    private static final String OPERATORS = "&|,()[]!*";

    private final String text;
    private int at;
    private boolean inBrackets;
    boolean alike;
    boolean looseChoice;
    final List<Count> counts = new ArrayList<>();

    Reader(String text) {
      this.text = text;
    }

    List<List<String>> expression(int depth) {
      if (depth > MAX_DEPTH) {
        throw invalid("it is nested more than " + MAX_DEPTH + " deep");
      }
      int countsBefore = counts.size();
      List<List<String>> left = counted(depth);
      for (int next = peek(); next == '&' || next == ',' || next == '|'; next = peek()) {
        at++;
        List<List<String>> right = counted(depth);
        if (next == '|' && counts.size() > countsBefore) {
          throw invalid("a count cannot be one of several choices");
        }
        looseChoice |= next == '|' && !inBrackets;
        if ((next == '|' ? left.size() + right.size() : left.size() * right.size())
            > MAX_ALTERNATIVES) {
          throw invalid("it has more than " + MAX_ALTERNATIVES + " alternatives");
        }
        left = next == '|' ? union(left, right) : product(left, right);
      }
      return left;
    }

    /** What has a count asks nothing of the other nodes. */
    private List<List<String>> counted(int depth) {
      int countsBefore = counts.size();
      List<List<String>> operand = operand(depth);
      if (peek() != '*') {
        return operand;
      }
      int start = ++at;
      while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
        at++;
      }
      String digits = text.substring(start, at);
      if (!digits.matches("[1-9]\\d{0,5}") || counts.size() > countsBefore) {
        throw invalid("'*' must be followed by a count of nodes, once");
      }
      counts.add(new Count(operand, Integer.parseInt(digits)));
      return List.of(List.of());
    }

    private List<List<String>> operand(int depth) {
      int open = peek();
      if (open == '(' || open == '[') {
        at++;
        boolean outer = inBrackets;
        inBrackets |= open == '[';
        int countsBefore = counts.size();
        List<List<String>> inner = expression(depth + 1);
        inBrackets = outer;
        alike |= open == '[' && counts.size() == countsBefore;
        if (peek() != (open == '(' ? ')' : ']')) {
          throw unexpected();
        }
        at++;
        return inner;
      }
      int start = at;
      while (at < text.length()
          && OPERATORS.indexOf(text.charAt(at)) < 0
          && !Character.isWhitespace(text.charAt(at))) {
        at++;
      }
      if (at == start) {
        throw unexpected();
      }
      return List.of(List.of(text.substring(start, at)));
    }

    int peek() {
      while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
        at++;
      }
      return at < text.length() ? text.charAt(at) : END;
    }

    private static <T> List<T> union(List<T> left, List<T> right) {
      return Stream.concat(left.stream(), right.stream()).distinct().toList();
    }

    private static List<List<String>> product(List<List<String>> left, List<List<String>> right) {
      return left.stream()
          .flatMap(one -> right.stream().map(other -> union(one, other)))
          .distinct()
          .toList();
    }

    SyntaxException unexpected() {
      return invalid(
          peek() == END ? "it ends too soon" : "unexpected " + quote(text.substring(at)));
    }

    SyntaxException invalid(String cause) {
      return new RefusalException(
          "invalid constraint "
              + quote(text)
              + ": "
              + cause
              + "; write it like a&(b|c), [b|c] or [b*2&c*4]");
    }
  }
}
