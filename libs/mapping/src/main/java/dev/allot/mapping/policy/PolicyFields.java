package dev.allot.mapping.policy;

import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the kinds of field that the parts of a policy share. */
final class PolicyFields {
  static final int MAX_ITEMS = 1000;
  private static final int MAX_NAMES = 10_000;

  private PolicyFields() {}

  static Set<String> names(String field, List<String> names) {
    Ranges.atMost(field, names.size(), MAX_NAMES);
    return names.stream()
        .map(name -> Names.name(field, name))
        .collect(Collectors.toUnmodifiableSet());
  }

  static Set<String> accounts(String field, List<String> names) {
    return names(field, names).stream()
        .map(name -> Names.account(field, name))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** The names in their order, each once. All must be among those that exist. */
  static List<String> existing(String field, List<String> names, String kind, Set<String> known) {
    for (String name : names) {
      if (!known.contains(name)) {
        throw ApiErrors.invalid(
            field,
            "names the %s %s, which must exist for as long as it is named."
                .formatted(kind, ApiErrors.quote(name)));
      }
    }
    return names.stream().distinct().toList();
  }

  /** As in Slurm, no list of groups shuts out root. */
  static AccessList access(String field, dev.allot.api.v1.AccessList list, GroupBook groups) {
    Set<String> members =
        list.getGroupsCount() == 0
            ? null
            : Stream.concat(
                    Stream.of("root"),
                    list.getGroupsList().stream()
                        .flatMap(group -> groups.members(field + ".groups", group).stream()))
                .collect(Collectors.toUnmodifiableSet());
    return new AccessList(
        names(field + ".users", list.getUsersList()),
        accounts(field + ".accounts", list.getAccountsList()),
        accounts(field + ".deniedAccounts", list.getDeniedAccountsList()),
        members);
  }

  static Rank rank(String field, dev.allot.api.v1.Rank rank) {
    Rank.Preemption preemption =
        switch (rank.getPreemption()) {
          case PREEMPTION_UNSPECIFIED -> Rank.Preemption.OFF;
          case PREEMPTION_REQUEUE -> Rank.Preemption.REQUEUE;
          case PREEMPTION_CANCEL -> Rank.Preemption.CANCEL;
          case PREEMPTION_SUSPEND -> Rank.Preemption.SUSPEND;
          case UNRECOGNIZED ->
              throw ApiErrors.invalid(
                  field + ".preemption", "is unknown. Use requeue, cancel or suspend.");
        };
    long grace = Times.seconds(field + ".graceTime", rank.getGraceTime());
    if (grace > 0 && preemption == Rank.Preemption.OFF) {
      throw ApiErrors.invalid(
          field + ".graceTime", "has no effect without preemption. Set that too, or leave it out.");
    }
    Ranges.within(field + ".priority", rank.getPriority(), Integer.MAX_VALUE);
    Ranges.within(field + ".tier", rank.getTier(), Integer.MAX_VALUE);
    return new Rank(rank.getPriority(), rank.getTier(), preemption, grace);
  }
}
