package dev.allot.nodes.spi;

import java.util.List;
import java.util.Map;

/**
 * What resource managers and monitors say of a node, whoever runs its jobs. It is never stored.
 *
 * @param closed why no work should start on it, or empty
 */
public record Observation(String closed, List<String> features, Map<String, Double> metrics) {
  public static final Observation NONE = new Observation("", List.of(), Map.of());
}
