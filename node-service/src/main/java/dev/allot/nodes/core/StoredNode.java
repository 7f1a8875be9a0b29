package dev.allot.nodes.core;

import dev.allot.api.v1.Drain;
import dev.allot.nodes.spi.Machine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is stored of one node. Its driver supplies the hardware, and operators supply the rest. */
public record StoredNode(
    Machine machine,
    @Nullable Drain drain,
    SilenceVerdict verdict,
    List<String> features,
    int weight) {
  StoredNode attached(Machine found) {
    return new StoredNode(found, drain, SilenceVerdict.NONE, features, weight);
  }

  StoredNode judged(@Nullable Drain newDrain, SilenceVerdict newVerdict) {
    return new StoredNode(machine, newDrain, newVerdict, features, weight);
  }

  StoredNode described(List<String> newFeatures, int newWeight) {
    return new StoredNode(machine, drain, verdict, newFeatures, newWeight);
  }
}
