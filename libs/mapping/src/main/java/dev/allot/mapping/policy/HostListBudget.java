package dev.allot.mapping.policy;

import com.google.common.collect.ImmutableSet;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.slurm.values.HostList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Expands the host lists of one policy, and refuses them if together they name too many nodes. */
public final class HostListBudget {
  private static final int MAX_CHARACTERS = 1 << 20;
  private static final int MAX_NAMES = 2_000_000;

  private final Map<String, Set<String>> expanded = new HashMap<>();
  private int names;

  /** The nodes that a host list names, or null for all. */
  @Nullable Set<String> of(String field, String nodes) {
    if (Names.text(field, nodes, MAX_CHARACTERS).isBlank()) {
      throw ApiErrors.invalid(field, "is empty. Give a host list such as n[1-4], or ALL.");
    }
    return nodes.equalsIgnoreCase("ALL")
        ? null
        : expanded.computeIfAbsent(nodes, list -> expand(field, list));
  }

  private Set<String> expand(String field, String nodes) {
    List<String> members = SlurmNotation.read(field, () -> HostList.expand(nodes));
    names += members.size();
    if (names > MAX_NAMES) {
      throw ApiErrors.invalid(
          field,
          "takes the host lists of all partitions and reservations past 2,000,000 names. Use ALL, or name fewer.");
    }
    return ImmutableSet.copyOf(members);
  }
}
