package dev.allot.nodes.core;

import dev.allot.api.v1.Drain;
import dev.allot.nodes.spi.Machine;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is stored of one node. Its driver supplies the hardware, and operators supply the rest. */
public record StoredNode(
    Machine machine, @Nullable Drain drain, SilenceVerdict verdict, Description description) {
  /** What administrators say of a node. */
  public record Description(
      List<String> features, int weight, Map<String, Long> genericResources, String comment) {
    static final Description NONE = new Description(List.of(), 0, Map.of(), "");
  }

  StoredNode attached(Machine found) {
    return new StoredNode(found, drain, SilenceVerdict.NONE, description);
  }

  StoredNode judged(@Nullable Drain newDrain, SilenceVerdict newVerdict) {
    return new StoredNode(machine, newDrain, newVerdict, description);
  }

  StoredNode described(Description newDescription) {
    return new StoredNode(machine, drain, verdict, newDescription);
  }

  /** Whether an operator has said that it is to have no jobs, not even those that it runs. */
  boolean isSetDown() {
    return drain != null && drain.getDown();
  }
}
