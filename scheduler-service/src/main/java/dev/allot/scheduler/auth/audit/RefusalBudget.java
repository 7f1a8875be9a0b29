package dev.allot.scheduler.auth.audit;

import java.util.HashMap;
import java.util.Map;

/**
 * Limits how many refusals are written to the audit log one by one in a period. It only counts the
 * rest.
 */
final class RefusalBudget {
  static final int PER_SENDER = 60;
  static final int IN_ALL = 1000;

  private final Map<String, Integer> recorded = new HashMap<>();
  private final Map<String, Integer> leftOut = new HashMap<>();
  private int total;

  synchronized boolean admits(String sender) {
    if (total < IN_ALL && recorded.getOrDefault(sender, 0) < PER_SENDER) {
      recorded.merge(sender, 1, Integer::sum);
      total++;
      return true;
    }
    leftOut.merge(recorded.containsKey(sender) ? sender : "", 1, Integer::sum);
    return false;
  }

  /** Begins a period, and says how many of each sender's the last left out; "" is all others. */
  synchronized Map<String, Integer> renew() {
    Map<String, Integer> counts = Map.copyOf(leftOut);
    recorded.clear();
    leftOut.clear();
    total = 0;
    return counts;
  }
}
