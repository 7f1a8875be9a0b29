package dev.allot.slurm.commands.squeue;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Job;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.ArrayRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Sorts jobs as squeue's --sort asks. It works out each job's keys only once. */
final class SqueueOrder {
  /** One of the things that jobs are sorted by. */
  @FunctionalInterface
  interface Key {
    /** Compares these jobs, given their places in the list. */
    IntBinaryOperator among(List<Job> jobs);
  }

  private record Step(Key key, int sign) {}

  private final List<Step> steps = new ArrayList<>();

  SqueueOrder(String letters, SqueueField.Style style) {
    Set<String> seen = new HashSet<>();
    Matcher key = Pattern.compile("([+-]?)([^,])").matcher(letters + ",i");
    while (key.find()) {
      if (seen.add(key.group(2))) {
        SqueueField field =
            SqueueField.byLetter(key.group(2))
                .orElseThrow(() -> new SyntaxException(SqueueField.unknown(key.group(2))));
        steps.add(new Step(field.order(style), key.group(1).equals("-") ? -1 : 1));
      }
    }
  }

  static Key byId() {
    return jobs -> {
      long[] ids = jobs.stream().mapToLong(job -> Long.parseLong(ArrayRows.arrayId(job))).toArray();
      return (one, other) ->
          ids[one] != ids[other]
              ? Long.compare(ids[one], ids[other])
              : ArrayRows.ORDER.compare(jobs.get(one), jobs.get(other));
    };
  }

  static Key byAmount(ToDoubleFunction<Job> amount) {
    return jobs -> {
      double[] amounts = jobs.stream().mapToDouble(amount).toArray();
      return (one, other) -> Double.compare(amounts[one], amounts[other]);
    };
  }

  static Key byText(Function<Job, String> text, Comparator<String> order) {
    return jobs -> {
      String[] texts = jobs.stream().map(text).toArray(String[]::new);
      Map<String, Integer> ranks = new HashMap<>();
      new HashSet<>(Arrays.asList(texts))
          .stream().sorted(order).forEachOrdered(each -> ranks.put(each, ranks.size()));
      int[] rankOf =
          Arrays.stream(texts).mapToInt(each -> requireNonNull(ranks.get(each))).toArray();
      return (one, other) -> Integer.compare(rankOf[one], rankOf[other]);
    };
  }

  List<Job> sorted(List<Job> jobs) {
    IntBinaryOperator[] keys =
        steps.stream().map(step -> step.key().among(jobs)).toArray(IntBinaryOperator[]::new);
    return IntStream.range(0, jobs.size())
        .boxed()
        .sorted(
            (one, other) -> {
              for (int at = 0; at < keys.length; at++) {
                int order = keys[at].applyAsInt(one, other);
                if (order != 0) {
                  return order * steps.get(at).sign();
                }
              }
              return 0;
            })
        .map(jobs::get)
        .toList();
  }
}
