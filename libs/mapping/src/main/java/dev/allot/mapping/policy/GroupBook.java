package dev.allot.mapping.policy;

import com.google.common.collect.ImmutableSet;
import dev.allot.api.internal.v1.GroupMembers;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The members of the groups that a stored policy names. It notes which groups are asked for. */
public final class GroupBook {
  private static final int MAX_GROUPS = 1000;

  private final Map<String, GroupMembers> stored;
  private final SortedMap<String, Set<String>> named = new TreeMap<>();

  public GroupBook(Map<String, GroupMembers> stored) {
    this.stored = stored;
  }

  /** A group that has not been looked up has none. */
  Set<String> members(String field, String group) {
    Set<String> members =
        named.computeIfAbsent(
            Names.group(field, group),
            _ ->
                ImmutableSet.copyOf(
                    stored.getOrDefault(group, GroupMembers.getDefaultInstance()).getUsersList()));
    Ranges.atMost(field, named.size(), MAX_GROUPS);
    return members;
  }

  Set<String> names() {
    return named.keySet();
  }
}
