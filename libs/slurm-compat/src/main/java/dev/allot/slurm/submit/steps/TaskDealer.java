package dev.allot.slurm.submit.steps;

import dev.allot.slurm.values.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/**
 * Decides how many tasks each of a step's nodes gets, and their ranks.
 *
 * @param nodes by index in the job's allocation
 */
record TaskDealer(List<Integer> nodes, Distribution distribution) {
  /**
   * Every node gets a task, and none more than its room.
   *
   * @param usual how many tasks the job has on a node, which is filled up to that first
   */
  SortedMap<Integer, List<Integer>> deal(int tasks, IntUnaryOperator usual, IntUnaryOperator room) {
    int[] counts = new int[nodes.getLast() + 1];
    int left = fill(counts, tasks, 1, _ -> 1);
    if (distribution.nodes() == Distribution.Order.PLANE) {
      left =
          fill(
              counts,
              left,
              distribution.planeSize(),
              index -> Math.min(distribution.planeSize(), room.applyAsInt(index)));
      fill(counts, left, distribution.planeSize(), room);
    } else if (distribution.pack()) {
      fill(counts, left, tasks, room);
    } else {
      left =
          fill(counts, left, 1, index -> Math.min(usual.applyAsInt(index), room.applyAsInt(index)));
      fill(counts, left, 1, room);
    }
    return number(counts, tasks);
  }

  /**
   * Hands out so many tasks in each turn, up to each node's bound, and returns how many are left.
   */
  private int fill(int[] counts, int tasks, int turn, IntUnaryOperator bound) {
    int left = tasks;
    for (int before = -1; left > 0 && left != before; ) {
      before = left;
      for (int index : nodes) {
        int more = Math.clamp(bound.applyAsInt(index) - counts[index], 0, Math.min(turn, left));
        counts[index] += more;
        left -= more;
      }
    }
    return left;
  }

  private SortedMap<Integer, List<Integer>> number(int[] counts, int tasks) {
    int turn =
        switch (distribution.nodes()) {
          case CYCLIC -> 1;
          case PLANE -> distribution.planeSize();
          default -> tasks;
        };
    SortedMap<Integer, List<Integer>> ranks = new TreeMap<>();
    for (int next = 0; next < tasks; ) {
      for (int index : nodes) {
        List<Integer> own = ranks.computeIfAbsent(index, _ -> new ArrayList<>());
        for (int more = Math.min(turn, counts[index] - own.size()); more > 0; more--) {
          own.add(next++);
        }
      }
    }
    return ranks;
  }
}
