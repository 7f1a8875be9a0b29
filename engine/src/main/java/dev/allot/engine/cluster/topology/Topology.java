package dev.allot.engine.cluster.topology;

import java.util.List;

/** How the nodes are connected. It may name nodes that do not exist, and leave out some that do. */
public sealed interface Topology {
  Topology FLAT = new Flat();

  /** All nodes are equally close. Those with consecutive names are preferred. */
  record Flat() implements Topology {}

  /**
   * A fat tree without cycles. A switch may have several parents, and there may be several roots.
   */
  record Tree(List<Switch> switches) implements Topology {}

  /** A leaf switch has nodes, and any other has switches. */
  record Switch(String name, List<String> nodes, List<String> switches) {}

  /**
   * Blocks, of which neighbours form larger ones. A job stays within one block of the smallest size
   * that holds it, and waits rather than spill.
   *
   * @param sizes in nodes, rising; each is a multiple of the one before
   */
  record Blocks(List<List<String>> blocks, List<Integer> sizes) implements Topology {}

  /**
   * A mesh or a torus.
   *
   * @param sizes of its two or three axes
   * @param nodes in rows: the first axis varies fastest
   * @param hilbert whether jobs are placed along a Hilbert curve; otherwise along the rows
   */
  record Grid(List<Integer> sizes, boolean wraps, List<String> nodes, boolean hilbert)
      implements Topology {
    /** Of the node at this place in the list. */
    public int[] coordinates(int place) {
      int[] coordinates = new int[sizes.size()];
      int rest = place;
      for (int axis = 0; axis < coordinates.length; axis++) {
        coordinates[axis] = rest % sizes.get(axis);
        rest /= sizes.get(axis);
      }
      return coordinates;
    }
  }
}
