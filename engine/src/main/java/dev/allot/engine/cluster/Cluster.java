package dev.allot.engine.cluster;

import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The nodes, their use and the partitions over them. */
public final class Cluster {
  private final SortedMap<String, Slot> known;

  /** Also has nodes that runs hold but the node service has not described, or has removed. */
  private final Map<String, Slot> slots = new HashMap<>();

  private final Map<String, List<Slot>> membersByPartition = new HashMap<>();
  private SortedMap<String, Partition> partitions = Collections.emptySortedMap();
  private long shape;

  public Cluster(Comparator<String> nodeOrder) {
    this.known = new TreeMap<>(nodeOrder);
  }

  /** Changes whenever what the cluster could ever run does. */
  public long shape() {
    return shape;
  }

  public int size() {
    return known.size();
  }

  /** Immutable. */
  public SortedMap<String, Partition> partitions() {
    return partitions;
  }

  /** The partition's nodes, in the order of their names. */
  public List<Slot> members(Partition partition) {
    return membersByPartition.computeIfAbsent(
        partition.name(),
        _ ->
            known.values().stream()
                .filter(slot -> partition.contains(slot.node().name()))
                .toList());
  }

  public void putNode(Node node) {
    Slot slot = slot(node.name());
    boolean resized = !slot.node().capacity().equals(node.capacity());
    slot.describe(node);
    if (known.put(node.name(), slot) == null || resized) {
      reshape();
    }
  }

  public void removeNode(String name) {
    Slot slot = known.remove(name);
    if (slot != null) {
      forgetIfUnused(slot);
      reshape();
    }
  }

  /** Makes these the only nodes. */
  public void replaceNodes(List<Node> nodes) {
    SortedSet<String> gone = new TreeSet<>(known.keySet());
    for (Node node : nodes) {
      putNode(node);
      gone.remove(node.name());
    }
    gone.forEach(this::removeNode);
  }

  public void putPartition(Partition partition) {
    SortedMap<String, Partition> changed = new TreeMap<>(partitions);
    if (partition.isDefault()) {
      changed.replaceAll((_, other) -> other.notDefault());
    }
    changed.put(partition.name(), partition);
    partitions = Collections.unmodifiableSortedMap(changed);
    reshape();
  }

  public void removePartition(String name) {
    SortedMap<String, Partition> changed = new TreeMap<>(partitions);
    changed.remove(name);
    partitions = Collections.unmodifiableSortedMap(changed);
    reshape();
  }

  public void take(List<Share> shares) {
    shares.forEach(share -> slot(share.node()).take(share));
  }

  public void release(List<Share> shares) {
    for (Share share : shares) {
      Slot slot = slot(share.node());
      slot.release(share);
      forgetIfUnused(slot);
    }
  }

  private Slot slot(String name) {
    return slots.computeIfAbsent(
        name, _ -> new Slot(new Node(name, Resources.NONE, List.of(), false)));
  }

  private void forgetIfUnused(Slot slot) {
    if (slot.isIdle() && !known.containsKey(slot.node().name())) {
      slots.remove(slot.node().name());
    }
  }

  private void reshape() {
    membersByPartition.clear();
    shape++;
  }
}
