package dev.allot.engine.placement;

import dev.allot.engine.model.resources.Resources;
import java.util.Locale;

/**
 * What a request lacked, and by how much.
 *
 * @param what a resource's name, or one of the constants here
 * @param scope what the amounts are of
 */
public record Shortfall(String what, long needed, long available, Scope scope) {
  /** Whether amounts are of all the nodes that the job may span, or of a single one. */
  public enum Scope {
    IN_ALL,
    ONE_NODE,
    /** The least that a job of several tasks or nodes needs of any node that it uses. */
    EACH_NODE
  }

  /** A lack over all the nodes that the job may span. */
  public Shortfall(String what, long needed, long available) {
    this(what, needed, available, Scope.IN_ALL);
  }

  /** Nodes that each have room for the job's part. */
  public static final String NODES = "nodes";

  public static final String TASKS = "tasks";

  /** There is room, but not on nodes that are connected, alike or close enough. */
  public static final String TOGETHER = "together";

  /** Before the name of a node that the job requires and that has no room for it. */
  public static final String NODE = "node:";

  /** Before the features of which the job counts nodes. */
  public static final String FEATURE = "feature:";

  /** Before a licence's name. */
  public static final String LICENCE = "licence:";

  /** As in "needs 8 CPUs on one node, and the most available is 4". */
  public String describe() {
    if (what.equals(TOGETHER)) {
      return "needs nodes that are closer together, or more alike, than those with room";
    }
    if (what.startsWith(NODE)) {
      return "needs more of node " + what.substring(NODE.length()) + " than is available";
    }
    if (what.equals(Resources.BANDWIDTH) || what.equals(Resources.WAYS)) {
      return String.format(
          Locale.ROOT,
          "needs %,d %s on each node, and one with free CPUs has %,d left",
          needed,
          what.equals(Resources.WAYS) ? "ways of the cache" : "MB/s of memory bandwidth",
          available);
    }
    if (what.startsWith(FEATURE)) {
      return String.format(
          Locale.ROOT,
          "needs %,d suitable node%s with %s, and the most available is %,d",
          needed,
          needed == 1 ? "" : "s",
          what.substring(FEATURE.length()),
          available);
    }
    boolean generic = what.startsWith(Resources.GENERIC);
    String unit =
        switch (what) {
          case Resources.CPU -> "CPU";
          case Resources.MEMORY -> "MiB";
          case Resources.GPU -> "GPU";
          case NODES -> "suitable node";
          case TASKS -> "task";
          default ->
              generic
                  ? "of " + what.substring(Resources.GENERIC.length())
                  : what.substring(what.indexOf(':') + 1)
                      + (what.startsWith(LICENCE) ? " licence" : " GPU");
        };
    String ending =
        what.equals(Resources.MEMORY) ? " of memory" : needed == 1 || generic ? "" : "s";
    return String.format(
        Locale.ROOT,
        "needs %s%,d %s%s%s, and the most available is %,d",
        what.equals(TASKS) ? "room for " : scope == Scope.EACH_NODE ? "at least " : "",
        needed,
        unit,
        ending,
        switch (scope) {
          case IN_ALL -> "";
          case ONE_NODE -> " on one node";
          case EACH_NODE -> " on each of its nodes";
        },
        available);
  }
}
