package dev.allot.nodes.output;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.allot.platform.errors.ApiErrors;
import java.util.List;

/**
 * Limits how many output files are being read at once. Each owner has one limit for each node and
 * another for the cluster, and may always read a few, however many others are reading.
 */
final class TransferLimits {
  private static final int FEW = 4;
  private static final int OWNER_ON_NODE = 64;
  private static final int ALL_ON_NODE = 256;
  private static final int OWNER_IN_CLUSTER = 1024;
  private static final int ALL_IN_CLUSTER = 4096;

  private final Multiset<String> byOwner = HashMultiset.create();
  private final Multiset<String> byNode = HashMultiset.create();
  private final Multiset<List<String>> byBoth = HashMultiset.create();

  /** Throws if the owner has no more room. */
  synchronized void take(String owner, String node) {
    int here = byBoth.count(List.of(owner, node));
    int anywhere = byOwner.count(owner);
    if (here >= (byNode.count(node) < ALL_ON_NODE ? OWNER_ON_NODE : FEW)) {
      throw full(owner, here, "on " + node);
    }
    if (anywhere >= (byOwner.size() < ALL_IN_CLUSTER ? OWNER_IN_CLUSTER : FEW)) {
      throw full(owner, anywhere, "in the cluster");
    }
    byOwner.add(owner);
    byNode.add(node);
    byBoth.add(List.of(owner, node));
  }

  synchronized void release(String owner, String node) {
    byOwner.remove(owner);
    byNode.remove(node);
    byBoth.remove(List.of(owner, node));
  }

  private static RuntimeException full(String owner, int count, String where) {
    return ApiErrors.exhausted(
        "%,d files of %s are being read %s already. Stop following some, and try again."
            .formatted(count, owner, where));
  }
}
