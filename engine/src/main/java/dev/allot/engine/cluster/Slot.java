package dev.allot.engine.cluster;

import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.BitSet;

/** One node and what is booked on it. Only the {@link Cluster} changes it. */
public final class Slot {
  /** Stands for the GPUs that have no type, so that every GPU is booked under one type. */
  private static final String UNTYPED = Resources.GPU + ":";

  private Node node;
  private final Timeline booked = new Timeline();
  private final BitSet busyGpus = new BitSet();

  Slot(Node node) {
    this.node = node;
  }

  public Node node() {
    return node;
  }

  /**
   * What is free throughout a window. It is negative where a node has come back smaller than what
   * its jobs hold.
   */
  public Resources free(Window window) {
    if (booked.isEmpty()) {
      return node.capacity();
    }
    if (node.gpuTypes().isEmpty()) {
      return node.capacity().minus(booked.peak(window));
    }
    // Each type may peak at another time, and a GPU must be free for the whole window.
    Resources free = withUntyped(node.capacity()).minus(booked.peak(window));
    return free.plus(Resources.GPU, free.sumOf(UNTYPED) - free.get(Resources.GPU))
        .plus(UNTYPED, -free.get(UNTYPED));
  }

  /** Whether no run has this GPU at present. */
  public boolean isGpuFree(int index) {
    return !busyGpus.get(index);
  }

  boolean isIdle() {
    return booked.isEmpty();
  }

  void describe(Node newNode) {
    node = newNode;
  }

  void change(Window window, Share share, int sign) {
    booked.change(window, withUntyped(share.held()), sign);
    if (window.beginsNow()) {
      share.gpuIndices().forEach(index -> busyGpus.set(index, sign > 0));
    }
  }

  private static Resources withUntyped(Resources resources) {
    long all = resources.get(Resources.GPU);
    return all == 0 ? resources : resources.plus(UNTYPED, all - resources.sumOf(UNTYPED));
  }
}
