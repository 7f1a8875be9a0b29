package dev.allot.engine.model.accounts;

import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Resources;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * The site's charging rules. A job is charged for whichever is worth most of its CPUs, its memory
 * and its GPUs.
 *
 * @param rgus those of one GPU, by type in lower case
 * @param defaultRgus those of a GPU of any other type, or of none; 0 if such GPUs have no value
 */
public record Tariff(
    long mibPerCore,
    double coresPerRgu,
    long mibPerRgu,
    Map<String, Double> rgus,
    double defaultRgus) {
  /** What a GPU with no value weighs in the ranks: as much as the card that defines the RGU. */
  private static final double UNPRICED_WEIGHT = 4;

  /**
   * The Digital Research Alliance of Canada's figures, with the bundle of an A100 on its Narval
   * cluster. A model whose worth depends on its memory is listed only with that.
   */
  public static final Tariff DEFAULT =
      new Tariff(
          4096,
          3,
          31_872,
          Map.ofEntries(
              Map.entry("p100-12gb", 1.0),
              Map.entry("v100-32gb", 2.6),
              Map.entry("a100-40gb", 4.0),
              Map.entry("a100-80gb", 4.8),
              Map.entry("h100", 12.2),
              Map.entry("h100-80gb", 12.2),
              Map.entry("b200", 21.3),
              Map.entry("a100_1g.5gb", 0.57),
              Map.entry("a100_2g.10gb", 1.14),
              Map.entry("a100_3g.20gb", 2.0),
              Map.entry("a100_4g.20gb", 2.3),
              Map.entry("h100_1g.10gb", 1.74),
              Map.entry("h100_2g.20gb", 3.48),
              Map.entry("h100_3g.40gb", 6.1)),
          0);

  /** It is fit to be charged only if {@link #unpriced} finds nothing. */
  public double equivalents(Ranking ranking, Resources held) {
    double cpus = (double) held.get(Resources.CPU);
    double mib = (double) held.get(Resources.MEMORY);
    return ranking == Ranking.CPU
        ? Math.max(cpus, mib / mibPerCore)
        : Math.max(rgusOf(held), Math.max(cpus / coresPerRgu, mib / mibPerRgu));
  }

  /** Those of one GPU, if its type has a value. "" stands for a GPU of no type. */
  public OptionalDouble rgusOf(String type) {
    OptionalDouble listed = listedRgus(type);
    return listed.isEmpty() && defaultRgus > 0 ? OptionalDouble.of(defaultRgus) : listed;
  }

  /** The same without the value for all other types. */
  public OptionalDouble listedRgus(String type) {
    String name = type.toLowerCase(Locale.ROOT);
    Double value = rgus.get(rgus.containsKey(name) ? name : GpuNames.plain(name));
    return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
  }

  /** The types of the GPUs among some resources that have no value. */
  public List<String> unpriced(Resources resources) {
    return gpus(resources).keySet().stream().filter(type -> rgusOf(type).isEmpty()).toList();
  }

  /** Those of all the GPUs among some resources. */
  public double rgusOf(Resources resources) {
    double sum = 0;
    for (Map.Entry<String, Long> gpus : gpus(resources).entrySet()) {
      sum += gpus.getValue() * rgusOf(gpus.getKey()).orElse(UNPRICED_WEIGHT);
    }
    return sum;
  }

  /** Their counts by type. */
  private static Map<String, Long> gpus(Resources resources) {
    if (resources.get(Resources.GPU) == 0) {
      return Map.of();
    }
    String typed = Resources.GPU + ":";
    Map<String, Long> counts = new TreeMap<>();
    counts.put("", resources.get(Resources.GPU) - resources.sumOf(typed));
    for (String name : resources.names()) {
      if (name.startsWith(typed)) {
        counts.merge(name.substring(typed.length()), resources.get(name), Long::sum);
      }
    }
    counts.values().removeIf(count -> count <= 0);
    return counts;
  }

  /**
   * What there is to award. The cores of nodes with GPUs come with those, unless no other node has
   * any.
   */
  public RankingAmounts capacity(Collection<Node> nodes) {
    double plainCores = 0;
    double allCores = 0;
    double allRgus = 0;
    for (Node node : nodes) {
      long cores = node.capacity().get(Resources.CPU);
      plainCores += node.gpuTypes().isEmpty() ? (double) cores : 0;
      allCores += (double) cores;
      allRgus += rgusOf(node.capacity());
    }
    return new RankingAmounts(plainCores > 0 ? plainCores : allCores, allRgus);
  }
}
