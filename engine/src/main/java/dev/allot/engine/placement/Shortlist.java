package dev.allot.engine.placement;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.Slot;
import dev.allot.engine.cluster.Window;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The few nodes that are worth offering to a job which starts now and may fit on one. Finding them
 * reads some numbers of each node, where an offer of each would cost fifty times as much.
 */
public final class Shortlist {
  /** Partly used nodes that are equally good differ too little to look at more. */
  private static final int MOST_ALIKE = 32;

  private final List<Slot> slots = new ArrayList<>();
  private @Nullable Slot best;
  private int leastWeight = Integer.MAX_VALUE;

  public Shortlist(List<Slot> all, long cpus) {
    for (Slot slot : all) {
      if (slot.spareCpus() > 0) {
        leastWeight = Math.min(leastWeight, slot.weight());
      }
      if (slot.spareCpus() >= cpus
          && !slot.isPromised()
          && (best == null || compare(slot, slot.spareGpus(), slot.spareCpus(), best) < 0)) {
        best = slot;
      }
    }
    int alike = 0;
    for (Slot slot : all) {
      if (slot.spareCpus() >= cpus
          && (slot.isPromised()
              || (compare(slot, slot.spareGpus(), slot.spareCpus(), requireNonNull(best)) == 0
                  && (alike++ < MOST_ALIKE || slot.isIdle())))) {
        slots.add(slot);
      }
    }
  }

  /** Whether one node would do, and is preferred to several. */
  public static boolean suits(Request request) {
    return request.nodes() <= 1
        && request.maxNodes() == 0
        && request.constraints().listed().isEmpty()
        && !request.constraints().features().alike();
  }

  public List<Slot> slots() {
    return slots;
  }

  /** Whether no node that was left out would have been preferred to this one. */
  public boolean settlesOn(Slot chosen, Window window) {
    Resources free = chosen.free(window);
    return chosen.weight() == leastWeight
        && (best == null
            || compare(chosen, free.get(Resources.GPU), free.get(Resources.CPU), best) <= 0);
  }

  /** As {@link Offer#byPreference} does. */
  private static int compare(Slot slot, long gpus, long cpus, Slot other) {
    int order = Integer.compare(slot.weight(), other.weight());
    order = order != 0 ? order : Long.compare(gpus, other.spareGpus());
    return order != 0 ? order : Long.compare(cpus, other.spareCpus());
  }
}
