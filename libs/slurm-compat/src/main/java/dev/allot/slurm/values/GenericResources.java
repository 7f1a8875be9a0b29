package dev.allot.slurm.values;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats lists of generic resources, such as {@code gpu:a100:2,fpga,disk:10G}. */
public final class GenericResources {
  public static final String GPU = "gpu";

  /** Before a name among a node's or a job's quantities. */
  public static final String QUANTITY = "gres:";

  private static final int MAX_KINDS = 64;
  private static final long MAX_AMOUNT = 1L << 50;
  private static final Pattern KEY = Pattern.compile("[A-Za-z][\\w.+-]{0,63}(:[\\w.+-]{1,128})?");
  private static final Pattern AMOUNT = Pattern.compile("(?i)\\+?(\\d{1,16})([KMGTP]?)");

  private GenericResources() {}

  /**
   * The amounts by NAME or NAME:TYPE, in the order given. One with no count is 1, and repeats add
   * up.
   */
  public static SequencedMap<String, Long> parse(String list) {
    SequencedMap<String, Long> amounts = new LinkedHashMap<>();
    if (list.isEmpty() || list.equalsIgnoreCase("none")) {
      return amounts;
    }
    for (String item : list.split(",", MAX_KINDS + 1)) {
      String plain = item.strip().replaceFirst("^gres[:/]", "").replace('=', ':');
      int colon = plain.lastIndexOf(':');
      Matcher amount = AMOUNT.matcher(colon < 0 ? "" : plain.substring(colon + 1));
      String key = amount.matches() ? plain.substring(0, colon) : plain;
      if (!KEY.matcher(key).matches() || (key.matches(".*:[+-]?[\\d.]+") && !amount.matches())) {
        throw new SyntaxException(
            "cannot read "
                + SyntaxException.quote(item)
                + "; write NAME[:TYPE][:COUNT], as in gpu:a100:2");
      }
      amounts.merge(key, amount.matches() ? amount(amount) : 1, Long::sum);
    }
    return amounts;
  }

  private static long amount(Matcher match) {
    int shift =
        match.group(2).isEmpty()
            ? 0
            : 10 * (1 + "KMGTP".indexOf(match.group(2).toUpperCase(Locale.ROOT)));
    long number = Long.parseLong(match.group(1));
    if (number > MAX_AMOUNT >> shift) {
      throw new SyntaxException(
          SyntaxException.quote(match.group()) + " is too much; give at most 1P");
    }
    return number << shift;
  }

  public static boolean isGpu(String key) {
    return name(key).equals(GPU);
  }

  /** Without its type. */
  public static String name(String key) {
    return key.split(":", 2)[0];
  }

  /** Refuses what a node cannot declare, or a job ask for, as a generic resource. */
  public static Map<String, Long> checked(Map<String, Long> amounts) {
    if (amounts.size() > MAX_KINDS) {
      throw new RefusalException("names over " + MAX_KINDS + " generic resources; name fewer");
    }
    amounts.forEach(
        (key, amount) -> {
          if (!KEY.matcher(key).matches() || amount < 1 || amount > MAX_AMOUNT) {
            throw new RefusalException(
                "cannot count "
                    + amount
                    + " of "
                    + SyntaxException.quote(key)
                    + "; give 1 or more of a NAME or NAME:TYPE");
          }
          if (Set.of(GPU, "mps", "shard").contains(name(key))) {
            throw new RefusalException(
                SyntaxException.quote(key)
                    + " cannot be a generic resource: agents report the GPUs, and jobs get whole ones or MIG slices");
          }
        });
    return amounts;
  }

  /**
   * As they are counted among quantities, where one with a type also counts under its name alone.
   */
  public static Map<String, Long> quantities(Map<String, Long> amounts) {
    Map<String, Long> quantities = new TreeMap<>();
    amounts.forEach(
        (key, amount) ->
            new TreeSet<>(List.of(key, name(key)))
                .forEach(each -> quantities.merge(QUANTITY + each, amount, Long::sum)));
    return quantities;
  }

  /** The reverse, which leaves out all other quantities. */
  public static Map<String, Long> ofQuantities(Map<String, Long> quantities) {
    Map<String, Long> amounts = new TreeMap<>();
    quantities.forEach(
        (quantity, amount) -> {
          if (quantity.startsWith(QUANTITY)) {
            String key = quantity.substring(QUANTITY.length());
            amounts.merge(key, amount, Long::sum);
            amounts.merge(name(key), key.contains(":") ? -amount : 0, Long::sum);
          }
        });
    amounts.values().removeIf(amount -> amount <= 0);
    return amounts;
  }

  /** Each as NAME[:TYPE]:COUNT, by name. */
  public static List<String> items(Map<String, Long> amounts) {
    return new TreeMap<>(amounts)
        .entrySet().stream().map(one -> one.getKey() + ":" + count(one.getValue())).toList();
  }

  /** With the largest unit that loses nothing. */
  private static String count(long amount) {
    int unit = amount == 0 ? 0 : Math.min(5, Long.numberOfTrailingZeros(amount) / 10);
    return (amount >> (10 * unit)) + (unit == 0 ? "" : "KMGTP".substring(unit - 1, unit));
  }
}
