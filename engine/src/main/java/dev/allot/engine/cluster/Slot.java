package dev.allot.engine.cluster;

import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.BitSet;

/** One node and what is free on it. Only the {@link Cluster} changes it. */
public final class Slot {
  private Node node;
  private Resources free;
  private final BitSet busyGpus = new BitSet();
  private int shares;

  Slot(Node node) {
    this.node = node;
    this.free = node.capacity();
  }

  public Node node() {
    return node;
  }

  /** Negative where a node has come back smaller than what its jobs hold. */
  public Resources free() {
    return free;
  }

  public boolean isIdle() {
    return shares == 0;
  }

  public boolean isGpuFree(int index) {
    return !busyGpus.get(index);
  }

  void describe(Node newNode) {
    free = free.minus(node.capacity()).plus(newNode.capacity());
    node = newNode;
  }

  void take(Share share) {
    free = free.minus(share.held());
    share.gpuIndices().forEach(busyGpus::set);
    shares++;
  }

  void release(Share share) {
    free = free.plus(share.held());
    share.gpuIndices().forEach(busyGpus::clear);
    shares--;
  }
}
