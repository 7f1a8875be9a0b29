package dev.allot.slurm.submit.steps;

import dev.allot.slurm.values.Masks;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one or more steps hold of their job's share of a node. CPUs and GPUs are named by their
 * slots, which are their places in that share.
 *
 * @param others generic resources, by their names among a share's quantities
 */
public record Holding(BitSet cpus, BitSet gpus, long memoryMib, Map<String, Long> others) {
  public static final Holding NONE = new Holding(new BitSet(), new BitSet(), 0, Map.of());

  public Holding plus(Holding more) {
    Map<String, Long> sums = new TreeMap<>(others);
    more.others.forEach((name, amount) -> sums.merge(name, amount, Long::sum));
    return new Holding(
        union(cpus, more.cpus), union(gpus, more.gpus), memoryMib + more.memoryMib, sums);
  }

  /** The form in which the job's first node keeps a step's holdings, by index in the allocation. */
  public static String text(Map<Integer, Holding> holdings) {
    return holdings.entrySet().stream()
        .map(entry -> entry.getKey() + ":" + entry.getValue().text())
        .collect(Collectors.joining(","));
  }

  /** The form of format 1, which has only the count of CPUs. */
  public static String counts(Map<Integer, Holding> holdings) {
    return holdings.isEmpty()
        ? "0:0"
        : holdings.entrySet().stream()
            .map(entry -> entry.getKey() + ":" + entry.getValue().cpus().cardinality())
            .collect(Collectors.joining(","));
  }

  /** Adds up the holdings of several steps. */
  public static Map<Integer, Holding> parse(List<String> steps) {
    Map<Integer, Holding> sums = new HashMap<>();
    for (String step : steps) {
      for (String item : step.split(",", -1)) {
        String[] parts = item.split(":", 5);
        if (parts.length == 2) {
          BitSet cpus = new BitSet();
          Integer share = Integer.valueOf(parts[0]);
          cpus.set(
              0, sums.getOrDefault(share, NONE).cpus().cardinality() + Integer.parseInt(parts[1]));
          sums.put(share, new Holding(cpus, new BitSet(), 0, Map.of()));
        } else if (parts.length == 5) {
          sums.merge(
              Integer.valueOf(parts[0]),
              new Holding(
                  Masks.parse(parts[1]),
                  Masks.parse(parts[2]),
                  Long.parseLong(parts[3]),
                  amounts(parts[4])),
              Holding::plus);
        }
      }
    }
    return sums;
  }

  private String text() {
    return String.join(
        ":",
        Masks.format(cpus),
        Masks.format(gpus),
        Long.toString(memoryMib),
        others.entrySet().stream()
            .map(entry -> entry.getKey() + "=" + entry.getValue())
            .collect(Collectors.joining(";")));
  }

  private static Map<String, Long> amounts(String text) {
    return text.isEmpty()
        ? Map.of()
        : Stream.of(text.split(";", -1))
            .map(item -> item.split("=", 2))
            .collect(Collectors.toMap(item -> item[0], item -> Long.valueOf(item[1])));
  }

  private static BitSet union(BitSet one, BitSet other) {
    BitSet both = (BitSet) one.clone();
    both.or(other);
    return both;
  }
}
