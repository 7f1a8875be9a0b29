package dev.allot.engine.placement;

import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.List;
import java.util.Locale;

/** Where a request fits, or why it does not. */
public sealed interface Placement {
  /** The whole request fits here, the first share first. */
  record Fit(List<Share> shares) implements Placement {}

  /**
   * What was lacking, and by how much.
   *
   * @param what a resource's name, {@link #NODES} or {@link #TASKS}
   * @param onOneNode whether the amounts are of a single node, not of all that the job may span
   */
  record Shortfall(String what, long needed, long available, boolean onOneNode)
      implements Placement {
    /** Nodes that each have room for the job's part. */
    public static final String NODES = "nodes";

    public static final String TASKS = "tasks";

    /** As in "needs 8 CPUs on one node, and the most is 4". */
    public String describe() {
      String unit =
          switch (what) {
            case Resources.CPU -> "CPU";
            case Resources.MEMORY -> "MiB";
            case Resources.GPU -> "GPU";
            case NODES -> "suitable node";
            case TASKS -> "task";
            default -> what.startsWith("gpu:") ? what.substring("gpu:".length()) + " GPU" : what;
          };
      String ending = what.equals(Resources.MEMORY) ? " of memory" : needed == 1 ? "" : "s";
      return String.format(
          Locale.ROOT,
          "needs %s%,d %s%s%s, and the most available is %,d",
          what.equals(TASKS) ? "room for " : "",
          needed,
          unit,
          ending,
          onOneNode ? " on one node" : "",
          available);
    }
  }
}
