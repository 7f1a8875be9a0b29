package dev.allot.engine.placement;

import dev.allot.engine.cluster.topology.Layout;
import dev.allot.engine.model.resources.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Chooses a job's nodes in segments of equal size, each of which lies within one block. */
final class Segments {
  private Segments() {}

  /** It uses as few blocks as it can, and ends with the smallest that holds the rest. */
  static List<NodeOffer> choose(List<NodeOffer> offers, Request request, Layout layout) {
    int size = Math.min(request.constraints().segment(), request.nodes());
    List<List<NodeOffer>> blocks = new ArrayList<>(layout.domains(offers, size));
    blocks.sort(Comparator.comparingInt(List::size));
    List<NodeOffer> chosen = new ArrayList<>();
    while (chosen.size() < request.nodes()) {
      int left = request.nodes() - chosen.size();
      if (blocks.isEmpty() || blocks.getLast().size() < size) {
        return List.of();
      }
      int fitting =
          IntStream.range(0, blocks.size())
              .filter(index -> blocks.get(index).size() >= left)
              .findFirst()
              .orElse(blocks.size() - 1);
      List<NodeOffer> block = blocks.remove(fitting);
      block.stream()
          .sorted(NodeOffer::byRoom)
          .limit(Math.min(left, block.size() / size * size))
          .forEach(chosen::add);
    }
    return chosen;
  }
}
