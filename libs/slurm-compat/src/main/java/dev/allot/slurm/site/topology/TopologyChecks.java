package dev.allot.slurm.site.topology;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.api.v1.Block;
import dev.allot.api.v1.Blocks;
import dev.allot.api.v1.Grid;
import dev.allot.api.v1.Switch;
import dev.allot.api.v1.Topology;
import dev.allot.api.v1.Tree;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Checks that a topology is consistent, whichever kind of file it came from. */
public final class TopologyChecks {
  public static final int MAX_LEVELS = 16;

  /** The most names that all of a topology's host lists may stand for, of nodes and of switches. */
  public static final int MAX_NODES = 1_000_000;

  private static final Pattern NAME = Pattern.compile("[^\\s\\p{Cntrl},\\[\\]]{1,64}");

  /** Says where a switch or block was written, by its place in its list; -1 for the block sizes. */
  private final IntFunction<String> place;

  private int nodes;

  private TopologyChecks(IntFunction<String> place) {
    this.place = place;
  }

  /** Returns it with default block sizes filled in and without warnings, or says what is wrong. */
  public static Topology checked(Topology topology) {
    return checked(topology, _ -> "");
  }

  static Topology checked(Topology topology, IntFunction<String> place) {
    TopologyChecks checks = new TopologyChecks(place);
    Topology.Builder result = topology.toBuilder().clearWarnings();
    switch (topology.getKindCase()) {
      case TREE -> checks.tree(topology.getTree());
      case BLOCKS -> result.setBlocks(checks.blocks(topology.getBlocks()));
      case GRID -> checks.grid(topology.getGrid());
      case KIND_NOT_SET -> {}
    }
    return result.build();
  }

  private void tree(Tree tree) {
    if (tree.getSwitchesCount() == 0) {
      throw wrong(-1, "the tree has no switch; list its switches, or leave the tree out");
    }
    Map<String, Integer> places =
        places("switch", tree.getSwitchesList().stream().map(Switch::getName).toList());
    List<List<Integer>> children = new ArrayList<>();
    int links = 0;
    for (int i = 0; i < tree.getSwitchesCount(); i++) {
      Switch one = tree.getSwitches(i);
      String subject = "switch " + quote(one.getName());
      List<String> below = expand(i, one.getSwitches());
      if (below.isEmpty() == nodes(i, one.getNodes()).isEmpty()) {
        throw wrong(
            i,
            subject
                + (below.isEmpty() ? " has neither nodes nor" : " has both nodes and")
                + " switches; give a leaf its nodes, and any other its switches");
      }
      links += below.size();
      if (links > MAX_NODES) {
        throw wrong(i, "the tree has more than 1,000,000 links between switches");
      }
      List<Integer> found = new ArrayList<>();
      for (String name : below) {
        Integer child = places.get(name);
        if (child == null) {
          throw wrong(
              i, subject + " names the unknown switch " + quote(name) + "; define or remove it");
        }
        found.add(child);
      }
      children.add(found);
    }
    int[] levels = new int[children.size()];
    for (int i = 0; i < levels.length; i++) {
      level(tree, children, levels, i, 1);
    }
  }

  /** Leaves are at level 1. In {@code levels}, 0 is not yet seen and -1 is on the path here. */
  private int level(Tree tree, List<List<Integer>> children, int[] levels, int at, int depth) {
    if (levels[at] < 0) {
      throw wrong(
          at, "switch " + quote(tree.getSwitches(at).getName()) + " is below itself; cut the loop");
    }
    if (levels[at] == 0 && depth <= MAX_LEVELS) {
      levels[at] = -1;
      int highest = 0;
      for (int child : children.get(at)) {
        highest = Math.max(highest, level(tree, children, levels, child, depth + 1));
      }
      levels[at] = highest + 1;
    }
    if (depth > MAX_LEVELS || levels[at] > MAX_LEVELS) {
      throw wrong(
          at,
          "the tree has more than 16 levels at switch "
              + quote(tree.getSwitches(at).getName())
              + "; merge some levels");
    }
    return levels[at];
  }

  private Blocks blocks(Blocks blocks) {
    if (blocks.getBlocksCount() == 0) {
      throw wrong(-1, "there is no block; list the blocks, or leave their sizes out too");
    }
    places("block", blocks.getBlocksList().stream().map(Block::getName).toList());
    checkSizes(blocks.getSizesList());
    int base = blocks.getSizesCount() == 0 ? 1 : blocks.getSizes(0);
    int smallest = Integer.MAX_VALUE;
    Map<String, String> homes = new HashMap<>();
    for (int i = 0; i < blocks.getBlocksCount(); i++) {
      Block block = blocks.getBlocks(i);
      String subject = "block " + quote(block.getName());
      List<String> members = nodes(i, block.getNodes());
      if (members.size() < base) {
        throw wrong(
            i, subject + " has " + members.size() + " nodes; every block needs at least " + base);
      }
      smallest = Math.min(smallest, members.size());
      for (String node : members) {
        String home = homes.put(node, subject);
        if (home != null) {
          throw wrong(
              i,
              "node "
                  + quote(node)
                  + " is in "
                  + home
                  + " and again in "
                  + subject
                  + "; list it once");
        }
      }
    }
    Blocks.Builder filled = blocks.toBuilder();
    for (int span = 1; blocks.getSizesCount() == 0 && span <= blocks.getBlocksCount(); span *= 2) {
      filled.addSizes(smallest * span);
    }
    return filled.build();
  }

  private void checkSizes(List<Integer> sizes) {
    int before = 0;
    for (int size : sizes) {
      if (size < 1 || size > MAX_NODES) {
        throw wrong(-1, "block size " + size + " is not from 1 to 1,000,000");
      }
      if (before > 0
          && (size <= before || size % before != 0 || Integer.bitCount(size / before) != 1)) {
        throw wrong(-1, "block size " + size + " must be " + before + " times 2, 4, 8 or so on");
      }
      before = size;
    }
  }

  private void grid(Grid grid) {
    if (grid.getSizesCount() < 2 || grid.getSizesCount() > 3) {
      throw wrong(-1, "a grid needs two or three sizes, one for each axis");
    }
    long points = 1;
    for (int size : grid.getSizesList()) {
      points *= size;
      if (size < 1 || points > MAX_NODES) {
        throw wrong(-1, "a grid's sizes are at least 1, and multiply to at most 1,000,000");
      }
    }
    List<String> members = nodes(-1, grid.getNodes());
    if (members.size() != points) {
      throw wrong(
          -1,
          "the grid has " + points + " points and " + members.size() + " nodes; list one for each");
    }
    Set<String> seen = new HashSet<>();
    for (String node : members) {
      if (!seen.add(node)) {
        throw wrong(-1, "node " + quote(node) + " is in the grid twice; list it once");
      }
    }
  }

  private Map<String, Integer> places(String kind, List<String> names) {
    Map<String, Integer> places = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (!NAME.matcher(name).matches()) {
        throw wrong(
            i,
            quote(name)
                + " is not a name for a "
                + kind
                + "; use 1 to 64 characters without spaces, commas or brackets");
      }
      if (places.put(name, i) != null) {
        throw wrong(i, kind + " " + quote(name) + " is defined twice; merge or rename the two");
      }
    }
    return places;
  }

  private List<String> nodes(int at, String list) {
    List<String> names = expand(at, list);
    nodes += names.size();
    if (nodes > MAX_NODES) {
      throw wrong(at, "the topology names more than 1,000,000 nodes; narrow its ranges");
    }
    return names;
  }

  private List<String> expand(int at, String list) {
    try {
      return HostList.expand(list);
    } catch (SyntaxException e) {
      throw wrong(at, String.valueOf(e.getMessage()));
    }
  }

  private SyntaxException wrong(int at, String message) {
    return new SyntaxException(place.apply(at) + message);
  }
}
