package dev.allot.engine.model.resources;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Set;

/**
 * Which nodes a job may use. The sets are only ever asked what they contain.
 *
 * @param listed nodes that it must have or, if they are more than it can use, choose among
 * @param switches the most leaf switches that it wants, or 0
 * @param switchWaitSeconds how long it waits for so few
 * @param segment how many of its nodes at a time must share a block, or 0
 */
@RecordBuilder
public record Constraints(
    Features features,
    Set<String> listed,
    Set<String> excluded,
    int switches,
    long switchWaitSeconds,
    int segment)
    implements ConstraintsBuilder.With {
  public static final Constraints NONE = new Constraints(Features.ANY, Set.of(), Set.of(), 0, 0, 0);

  /**
   * A condition on a node's features.
   *
   * @param text as its owner wrote it
   * @param anyOf a node must have all the features of one of these lists
   * @param alike whether all of the job's nodes must match the same list
   * @param counts what some of its nodes must have besides; no node counts twice
   */
  public record Features(String text, List<List<String>> anyOf, boolean alike, List<Count> counts) {
    public static final Features ANY = new Features("", List.of(List.of()), false, List.of());

    /** At least so many nodes must have all the features of one of these lists. */
    public record Count(List<List<String>> anyOf, int nodes) {
      public boolean matches(Set<String> features) {
        return anyOf.stream().anyMatch(features::containsAll);
      }
    }

    public int countedNodes() {
      return counts.isEmpty() ? 0 : counts.stream().mapToInt(Count::nodes).sum();
    }

    public boolean matches(Set<String> features) {
      return anyOf.stream().anyMatch(features::containsAll);
    }
  }
}
