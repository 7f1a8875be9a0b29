package dev.allot.engine.placement;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Slot;
import dev.allot.engine.cluster.Window;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Share;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that have CPUs free in a window. A large cluster has thousands of free nodes that are
 * all alike, and where it does not matter how close a job's nodes are, the first few hundred of
 * each kind stand for the rest.
 */
public final class Vacancies {
  /** Among no more nodes than this, all are looked at. */
  private static final int LARGE = 1024;

  private static final int SAMPLED = 128;

  private static final class Kind {
    final Slot first;
    long count;

    Kind(Slot first) {
      this.first = first;
    }
  }

  private final List<Slot> slots = new ArrayList<>();
  private final List<Kind> kinds = new ArrayList<>();
  private final boolean flat;
  private long cpus;
  private int leastWeight = Integer.MAX_VALUE;
  private boolean sampled;

  private Vacancies(boolean flat) {
    this.flat = flat;
  }

  /** With none left out. */
  public static Vacancies all(List<Slot> slots, Window window) {
    return new Vacancies(false).gather(slots, window, null);
  }

  /** With only a sample of the wholly free nodes, if that is likely to do for the request. */
  public static Vacancies enough(List<Slot> slots, Window window, Request request, boolean flat) {
    boolean plain =
        request.constraints().listed().isEmpty() && !request.constraints().features().alike();
    return new Vacancies(flat)
        .gather(
            slots,
            window,
            slots.size() > LARGE && plain && (flat || Shortlist.suits(request)) ? request : null);
  }

  public List<Slot> slots() {
    return slots;
  }

  /** On all the nodes, whether they were left out or not. */
  public long cpus() {
    return cpus;
  }

  /** Whether a placement among these needs no second look at the nodes that were left out. */
  public boolean settle(List<Share> shares, Cluster cluster) {
    return !sampled
        || ((flat ? !shares.isEmpty() : shares.size() == 1)
            && shares.stream()
                .allMatch(
                    share -> cluster.find(share.node()).orElseThrow().weight() == leastWeight));
  }

  private Vacancies gather(List<Slot> all, Window window, @Nullable Request request) {
    long wanted = request == null ? 0 : request.leastCpus();
    long enough =
        request == null ? 0 : SAMPLED + 2L * Math.max(request.nodes(), request.maxNodes());
    for (Slot slot : all) {
      long free = slot.freeCpus(window);
      if (free > 0) {
        cpus += free;
        leastWeight = Math.min(leastWeight, slot.weight());
        if (request != null
            && free == slot.cpus()
            && (flat || wanted <= free)
            && (kindOf(slot).count++ - enough) * free > 2 * wanted) {
          sampled = true;
        } else {
          slots.add(slot);
        }
      }
    }
    return this;
  }

  /** A cluster has few kinds of node, and those of one kind mostly follow each other. */
  private Kind kindOf(Slot slot) {
    for (int at = kinds.size() - 1; at >= Math.max(0, kinds.size() - SAMPLED); at--) {
      if (kinds.get(at).first.isLike(slot)) {
        return kinds.get(at);
      }
    }
    kinds.add(new Kind(slot));
    return kinds.getLast();
  }
}
