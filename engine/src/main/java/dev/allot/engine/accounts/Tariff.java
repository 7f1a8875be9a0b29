package dev.allot.engine.accounts;

import dev.allot.engine.cluster.Node;
import dev.allot.engine.resources.Resources;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;

/**
 * What a job costs for what it holds: the largest of its CPU, memory and GPU terms.
 *
 * @param rgus those of one GPU, by type in lower case
 * @param defaultRgus those of a GPU of any other type
 */
public record Tariff(
    long mibPerCore,
    double coresPerRgu,
    long mibPerRgu,
    Map<String, Double> rgus,
    double defaultRgus) {
  /**
   * The Digital Research Alliance of Canada's figures, with the bundle of an A100 on its Narval
   * cluster.
   */
  public static final Tariff DEFAULT =
      new Tariff(
          4096,
          3,
          31_872,
          Map.ofEntries(
              Map.entry("p100", 1.0),
              Map.entry("v100", 2.6),
              Map.entry("a100", 4.0),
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
          4);

  public double equivalents(Ranking ranking, Resources held) {
    double cpus = (double) held.get(Resources.CPU);
    double mib = (double) held.get(Resources.MEMORY);
    return ranking == Ranking.CPU
        ? Math.max(cpus, mib / mibPerCore)
        : Math.max(rgusOf(held), Math.max(cpus / coresPerRgu, mib / mibPerRgu));
  }

  public double rgusOf(String type) {
    return rgus.getOrDefault(type.toLowerCase(Locale.ROOT), defaultRgus);
  }

  /** The RGUs of the GPUs among some resources. */
  public double rgusOf(Resources resources) {
    String typed = Resources.GPU + ":";
    double sum = (resources.get(Resources.GPU) - resources.sumOf(typed)) * defaultRgus;
    for (String name : resources.names()) {
      sum +=
          name.startsWith(typed) ? resources.get(name) * rgusOf(name.substring(typed.length())) : 0;
    }
    return sum;
  }

  /**
   * What there is to award. The cores of nodes with GPUs come with those, unless no other node has
   * any.
   */
  public Amounts capacity(Collection<Node> nodes) {
    double plainCores = 0;
    double allCores = 0;
    double allRgus = 0;
    for (Node node : nodes) {
      long cores = node.capacity().get(Resources.CPU);
      plainCores += node.gpuTypes().isEmpty() ? (double) cores : 0;
      allCores += (double) cores;
      allRgus += rgusOf(node.capacity());
    }
    return new Amounts(plainCores > 0 ? plainCores : allCores, allRgus);
  }
}
