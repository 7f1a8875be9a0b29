package dev.allot.scheduler.policy;

import com.google.common.collect.ImmutableSet;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.scheduler.messages.Syntax;
import dev.allot.slurm.hosts.HostList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Expands the host lists of one policy, which together have a limit. */
final class Members {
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
    List<String> members = Syntax.read(field, () -> HostList.expand(nodes));
    names += members.size();
    if (names > MAX_NAMES) {
      throw ApiErrors.invalid(
          field,
          "takes the host lists of all partitions and reservations past 2,000,000 names. Use ALL, or name fewer.");
    }
    return ImmutableSet.copyOf(members);
  }
}
