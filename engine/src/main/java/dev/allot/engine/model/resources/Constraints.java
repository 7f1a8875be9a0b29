package dev.allot.engine.model.resources;

import java.util.List;
import java.util.Set;

/**
 * Which nodes a job may use. The sets are only ever asked what they contain.
 *
 * @param listed nodes that it must have or, if they are more than it can use, choose among
 * @param switches the most leaf switches that it wants, or 0
 * @param switchWaitSeconds how long it waits for so few
 */
public record Constraints(
    Features features,
    Set<String> listed,
    Set<String> excluded,
    int switches,
    long switchWaitSeconds) {
  public static final Constraints NONE = new Constraints(Features.ANY, Set.of(), Set.of(), 0, 0);

  /**
   * A condition on a node's features.
   *
   * @param text as its owner wrote it
   * @param anyOf a node must have all the features of one of these lists
   * @param alike whether all of the job's nodes must match the same list
   */
  public record Features(String text, List<List<String>> anyOf, boolean alike) {
    public static final Features ANY = new Features("", List.of(List.of()), false);

    public boolean matches(Set<String> features) {
      return anyOf.stream().anyMatch(features::containsAll);
    }
  }
}
