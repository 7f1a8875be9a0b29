package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.AuditEntry;
import dev.allot.api.v1.ListAuditEntriesRequest;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.RecentUsage;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Stands in for a new cluster during an import, and applies changes as the cluster would. */
final class InMemoryAccounts implements AccountSource {
  final SortedMap<String, Account> accounts = new TreeMap<>();
  final SortedMap<String, Qos> qos = new TreeMap<>();
  final SequencedMap<List<String>, RecentUsage> usage = new LinkedHashMap<>();

  /** By user and then account. */
  private final Map<String, Map<String, Member>> members = new TreeMap<>();

  void apply(AccountChange change) {
    switch (change.getChangeCase()) {
      case CREATE_ACCOUNT -> put(change.getCreateAccount().getAccount());
      case UPDATE_ACCOUNT -> put(change.getUpdateAccount().getAccount());
      case CREATE_MEMBER -> put(change.getCreateMember().getMember());
      case UPDATE_MEMBER -> put(change.getUpdateMember().getMember());
      case DELETE_ACCOUNT -> {
        String name = change.getDeleteAccount().getName();
        accounts.remove(name);
        members.values().forEach(own -> own.remove(name));
      }
      case DELETE_MEMBER ->
          own(change.getDeleteMember().getUser()).remove(change.getDeleteMember().getAccount());
      case SET_RECENT_USAGE ->
          usage.putLast(
              List.of(
                  change.getSetRecentUsage().getAccount(), change.getSetRecentUsage().getUser()),
              change.getSetRecentUsage());
      case RESET_BUDGET, CHANGE_NOT_SET -> {}
    }
  }

  private void put(Account account) {
    accounts.put(account.getName(), account);
  }

  void put(Member member) {
    Map<String, Member> own = own(member.getUser());
    if (member.getIsDefault()) {
      own.replaceAll((_, other) -> other.toBuilder().clearIsDefault().build());
    }
    own.put(
        member.getAccount(),
        own.isEmpty() ? member.toBuilder().setIsDefault(true).build() : member);
  }

  private Map<String, Member> own(String user) {
    return members.computeIfAbsent(user, _ -> new TreeMap<>());
  }

  @Override
  public List<Account> accounts() {
    return List.copyOf(accounts.values());
  }

  @Override
  public List<Member> members(List<String> accounts, List<String> users) {
    Predicate<String> wanted = AccountTree.among(accounts);
    return (users.isEmpty() ? members.values().stream() : users.stream().map(this::own))
        .flatMap(own -> own.values().stream())
        .filter(member -> wanted.test(member.getAccount()))
        .sorted(Comparator.comparing(Member::getAccount).thenComparing(Member::getUser))
        .toList();
  }

  @Override
  public List<Qos> qos() {
    Map<String, Qos> all = new TreeMap<>(qos);
    all.putIfAbsent(QosImport.DEFAULT, Qos.newBuilder().setName(QosImport.DEFAULT).build());
    return List.copyOf(all.values());
  }

  /** A cluster that is only being described has no history. */
  @Override
  public List<AuditEntry> audit(ListAuditEntriesRequest request) {
    return List.of();
  }
}
