package dev.allot.benchmarks.rig;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Gathers the rounds of each figure, and prints their median and spread as lines of JSON. */
public final class Results {
  private record Key(String name, String unit) {}

  private final Map<Key, List<Double>> rounds = new LinkedHashMap<>();

  public void add(String name, double value, String unit) {
    rounds.computeIfAbsent(new Key(name, unit), _ -> new ArrayList<>()).add(value);
  }

  public double median(String name) {
    return rounds.entrySet().stream()
        .filter(one -> one.getKey().name().equals(name))
        .mapToDouble(one -> percentile(one.getValue(), 50))
        .findFirst()
        .orElseThrow();
  }

  public void ratio(String name, String above, String below) {
    add(name, median(above) / median(below), "times");
  }

  /** Prints all that has been added, and forgets it. */
  public void print() {
    rounds.forEach(
        (key, values) ->
            System.out.printf(
                Locale.ROOT,
                "{\"figure\": \"%s\", \"value\": %.2f, \"unit\": \"%s\", \"least\": %.2f, \"most\": %.2f, \"rounds\": %d}%n",
                key.name(),
                percentile(values, 50),
                key.unit(),
                Collections.min(values),
                Collections.max(values),
                values.size()));
    rounds.clear();
  }

  public static double percentile(List<Double> values, int percent) {
    return values.stream().sorted().toList().get(Math.ceilDiv(percent * values.size(), 100) - 1);
  }
}
