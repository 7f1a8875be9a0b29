package dev.allot.engine.placement;

import dev.allot.engine.model.resources.Constraints;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the nodes that meet the counts of a constraint such as {@code [a*2&b*4]}. No node counts
 * twice.
 */
final class FeatureCounts {
  private static final int NONE = -1;

  private final List<Constraints.Features.Count> counts;
  private final List<NodeOffer> offers;

  /** For each count, the offers that could meet it. */
  private final BitSet[] matching;

  /** For each count, the offers that do. */
  private final BitSet[] given;

  private final BitSet taken = new BitSet();
  private @Nullable Shortfall shortfall;

  FeatureCounts(Constraints.Features features, List<NodeOffer> all) {
    counts = features.counts();
    offers = counts.isEmpty() ? all : all.stream().sorted(NodeOffer::byRoom).toList();
    matching = new BitSet[counts.size()];
    given = new BitSet[counts.size()];
    for (int count = 0; count < counts.size(); count++) {
      matching[count] = new BitSet();
      given[count] = new BitSet();
      for (int offer = 0; offer < offers.size(); offer++) {
        matching[count].set(
            offer, counts.get(count).matches(offers.get(offer).bookedNode().node().features()));
      }
    }
    for (int count = 0; count < counts.size() && shortfall == null; count++) {
      int found = 0;
      while (found < counts.get(count).nodes() && giveOneMore(count, new BitSet())) {
        found++;
      }
      if (found < counts.get(count).nodes()) {
        String wanted =
            counts.get(count).anyOf().stream()
                .map(names -> String.join("&", names))
                .collect(Collectors.joining("|"));
        shortfall = new Shortfall(Shortfall.FEATURE + wanted, counts.get(count).nodes(), found);
      }
    }
  }

  /** The first count that cannot be met. */
  Optional<Shortfall> shortfall() {
    return Optional.ofNullable(shortfall);
  }

  /** All the offers, with those that were picked marked as required. */
  List<NodeOffer> offers() {
    return IntStream.range(0, offers.size())
        .mapToObj(index -> taken.get(index) ? offers.get(index).asRequired() : offers.get(index))
        .sorted(Comparator.comparingInt(NodeOffer::position))
        .toList();
  }

  /** If no free node matches, it takes one from another count that can find itself another. */
  private boolean giveOneMore(int count, BitSet asked) {
    asked.set(count);
    int offer = firstOf(matching[count], taken, false);
    for (int other = 0; offer == NONE && other < counts.size(); other++) {
      int theirs = asked.get(other) ? NONE : firstOf(matching[count], given[other], true);
      if (theirs != NONE && giveOneMore(other, asked)) {
        given[other].clear(theirs);
        offer = theirs;
      }
    }
    if (offer != NONE) {
      given[count].set(offer);
      taken.set(offer);
    }
    return offer != NONE;
  }

  private static int firstOf(BitSet offers, BitSet others, boolean among) {
    BitSet left = (BitSet) offers.clone();
    if (among) {
      left.and(others);
    } else {
      left.andNot(others);
    }
    return left.nextSetBit(0);
  }
}
