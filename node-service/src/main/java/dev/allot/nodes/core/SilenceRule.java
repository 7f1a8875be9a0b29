package dev.allot.nodes.core;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when the jobs of a silent node are given up. If many nodes fall silent together, the
 * network is the likelier cause, so their timeouts only start when few of them are still silent.
 */
final class SilenceRule {
  private static final Logger LOG = LoggerFactory.getLogger(SilenceRule.class);
  private static final int FEWEST_MANY = 2;
  private static final int ALWAYS_MANY = 20;
  private static final int MANY_IS_ONE_IN = 10;

  private final Inventory inventory;
  private final Reconciler reconciler;
  private final LeaderClock clock;
  private final long timeoutMillis;

  SilenceRule(Inventory inventory, Reconciler reconciler, LeaderClock clock, Duration timeout) {
    this.inventory = inventory;
    this.reconciler = reconciler;
    this.clock = clock;
    this.timeoutMillis = timeout.toMillis();
  }

  void apply() {
    List<NodeEntry> silent =
        inventory.all().stream()
            .filter(node -> node.driver == null && node.stored.verdict() == SilenceVerdict.NONE)
            .sorted(Comparator.comparingLong(node -> node.silentSince))
            .toList();
    long[] unexpected =
        silent.stream().filter(SilenceRule::isUnexpected).mapToLong(n -> n.silentSince).toArray();
    int many =
        Math.clamp(Math.ceilDiv(inventory.all().size(), MANY_IS_ONE_IN), FEWEST_MANY, ALWAYS_MANY);
    int first = 0;
    int end = 0;
    for (NodeEntry node : silent) {
      while (first < unexpected.length && unexpected[first] < node.silentSince - timeoutMillis) {
        first++;
      }
      while (end < unexpected.length && unexpected[end] <= node.silentSince + timeoutMillis) {
        end++;
      }
      judge(node, end - first >= many);
    }
  }

  /** Switching off a node that has been drained and emptied is routine. */
  private static boolean isUnexpected(NodeEntry node) {
    return node.stored.drain() == null || !node.runs.isEmpty();
  }

  private void judge(NodeEntry node, boolean amongMany) {
    if (amongMany) {
      node.countedSince = clock.served();
    }
    if (amongMany != node.amongMany) {
      node.amongMany = amongMany;
      reconciler.repair(node);
    }
    if (clock.served() - node.countedSince >= timeoutMillis) {
      inventory.update(node, node.stored.judged(node.stored.drain(), SilenceVerdict.TIMED_OUT));
      LOG.warn("{} has been silent for the node timeout, and is down.", node.name);
      reconciler.repair(node);
    }
  }
}
