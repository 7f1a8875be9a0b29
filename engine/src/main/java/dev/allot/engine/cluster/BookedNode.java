package dev.allot.engine.cluster;

import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.BitSet;

/** One node and its bookings. Only the {@link Cluster} changes it. */
public final class BookedNode {
  /** Stands for the GPUs that have no type, so that every GPU is booked under one type. */
  private static final String UNTYPED = Resources.GPU + ":";

  private final NodeIndex nodeIndex;
  private final int number;
  private Node node;
  private final Timeline booked = new Timeline();
  private final BitSet busyGpus = new BitSet();

  // Kept at hand, because each start reads them of every node.
  private long cpus;
  private int kind;
  private int rank;
  private Resources capacity;
  private long spareCpus;
  private long spareGpus;
  private int weight;
  private boolean planned;
  private Resources freeNow;

  BookedNode(Node node, NodeIndex nodeIndex) {
    this.node = node;
    this.nodeIndex = nodeIndex;
    number = nodeIndex.take();
    capacity = node.capacity();
    freeNow = capacity;
    describe(node);
  }

  public Node node() {
    return node;
  }

  /**
   * What is free throughout a window. It is negative where a node has come back smaller than what
   * its jobs hold.
   */
  public Resources free(Window window) {
    return window.beginsNow() && !planned ? freeNow : reckon(window);
  }

  /** The same for CPUs alone. */
  public long freeCpus(Window window) {
    return window.beginsNow() && !planned ? spareCpus : cpus - booked.peak(window, Resources.CPU);
  }

  /** The CPUs that no run has at present. */
  public long spareCpus() {
    return spareCpus;
  }

  public Resources capacity() {
    return capacity;
  }

  /** Its place among the nodes of the cluster's present layout. */
  public int rank() {
    return rank;
  }

  void setRank(int place) {
    rank = place;
  }

  public long cpus() {
    return cpus;
  }

  /** Its number among the {@link NodeIndex#kinds}. */
  public int kind() {
    return kind;
  }

  public long spareGpus() {
    return spareGpus;
  }

  public int weight() {
    return weight;
  }

  /** Whether any of it is kept for a start in the future. */
  public boolean hasPlannedStart() {
    return planned;
  }

  private Resources reckon(Window window) {
    if (booked.isEmpty()) {
      return capacity;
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

  public boolean isIdle() {
    return booked.isEmpty();
  }

  void describe(Node newNode) {
    node = newNode;
    capacity = nodeIndex.shared(node.capacity());
    cpus = node.capacity().get(Resources.CPU);
    weight = node.weight();
    kind = nodeIndex.numberOf(new NodeIndex.Kind(weight, node.capacity().get(Resources.GPU), cpus));
    refresh();
    updateIndex();
  }

  void change(Window window, NodeAllocation allocation, int sign) {
    booked.change(window, withUntyped(allocation.held()), sign);
    planned = booked.hasRises();
    if (window.beginsNow()) {
      allocation.gpuIndices().forEach(index -> busyGpus.set(index, sign > 0));
      refresh();
    }
    updateIndex();
  }

  int number() {
    return number;
  }

  private void updateIndex() {
    nodeIndex.set(
        number, kind, spareCpus > 0 ? Window.NOW : booked.firstChange(), booked.lastChange());
  }

  private void refresh() {
    freeNow = reckon(Window.until(Window.NOW));
    spareCpus = freeNow.get(Resources.CPU);
    spareGpus = freeNow.get(Resources.GPU);
  }

  private static Resources withUntyped(Resources resources) {
    long all = resources.get(Resources.GPU);
    return all == 0 ? resources : resources.plus(UNTYPED, all - resources.sumOf(UNTYPED));
  }
}
