package dev.allot.slurm.values;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a job waits for, such as {@code afterok:12:13_4,singleton}.
 *
 * @param terms each once, in the order written; none for the empty text
 * @param any whether one term is enough. As in Slurm, a single "?" makes it so for all terms.
 */
public record DependencySpec(List<Term> terms, boolean any) {
  public static final int MAX_TERMS = 10_000;

  /** The task of a term that is about a whole job or a whole array. */
  public static final int WHOLE = -1;

  private static final Pattern TARGET =
      Pattern.compile("(\\d{1,18})(?:_(?:\\*|(\\d{1,9})))?(?:\\+(\\d{1,7}))?");

  /** What must become of the other job. */
  public enum Type {
    AFTER,
    AFTEROK,
    AFTERNOTOK,
    AFTERANY,
    AFTERCORR,
    SINGLETON;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One condition.
   *
   * @param job 0 for a singleton
   * @param task an index, or {@link #WHOLE}
   * @param minutes the delay of an "after"; otherwise 0
   */
  public record Term(Type type, long job, int task, int minutes) {
    @Override
    public String toString() {
      return type == Type.SINGLETON
          ? type.word()
          : type.word()
              + ":"
              + job
              + (task == WHOLE ? "" : "_" + task)
              + (minutes == 0 ? "" : "+" + minutes);
    }
  }

  public static DependencySpec parse(String text) {
    List<Term> terms = new ArrayList<>();
    for (StringTokenizer groups = new StringTokenizer(text.strip(), ",?");
        groups.hasMoreTokens(); ) {
      String group = groups.nextToken().strip();
      String[] fields = group.split(":", MAX_TERMS + 2);
      if (group.equalsIgnoreCase("singleton")) {
        terms.add(new Term(Type.SINGLETON, 0, WHOLE, 0));
      } else if (TARGET.matcher(group).matches()) {
        terms.add(term(text, Type.AFTERANY, group));
      } else {
        Type type = type(text, fields[0]);
        if (fields.length == 1) {
          throw invalid(text, quote(group) + " names no job");
        }
        for (int i = 1; i < fields.length && terms.size() < MAX_TERMS + 1; i++) {
          terms.add(term(text, type, fields[i]));
        }
      }
      if (terms.size() > MAX_TERMS) {
        throw new RefusalException(
            "a dependency may name at most 10,000 jobs; make them an array and depend on that");
      }
    }
    if (terms.isEmpty() && !text.isBlank()) {
      throw invalid(text, "it names no job");
    }
    return new DependencySpec(terms.stream().distinct().toList(), text.contains("?"));
  }

  private static Type type(String text, String word) {
    for (Type type : Type.values()) {
      if (type != Type.SINGLETON && type.word().equalsIgnoreCase(word)) {
        return type;
      }
    }
    throw invalid(
        text,
        quote(word)
            + " is not one of after, afterok, afternotok, afterany, aftercorr or a lone singleton");
  }

  private static Term term(String text, Type type, String target) {
    Matcher match = TARGET.matcher(target);
    if (!match.matches()) {
      throw invalid(text, quote(target) + " is not a job id");
    }
    if (match.group(3) != null && type != Type.AFTER) {
      throw invalid(text, "only 'after' takes +MINUTES");
    }
    return new Term(
        type,
        Long.parseLong(match.group(1)),
        match.group(2) == null ? WHOLE : Integer.parseInt(match.group(2)),
        match.group(3) == null ? 0 : Integer.parseInt(match.group(3)));
  }

  /** As "afterok:12,afterok:13_4,singleton". */
  public String format() {
    return terms.stream().map(Term::toString).collect(Collectors.joining(any ? "?" : ","));
  }

  private static SyntaxException invalid(String text, String cause) {
    return new RefusalException(
        "invalid dependency " + quote(text) + ": " + cause + "; write it like afterok:12:13_4");
  }
}
