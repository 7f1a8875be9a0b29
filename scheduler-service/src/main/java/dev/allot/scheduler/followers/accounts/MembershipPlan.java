package dev.allot.scheduler.followers.accounts;

import static dev.allot.engine.model.accounts.Account.ROOT;

import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.SyncDirectoryResponse;
import dev.allot.mapping.accounts.AccountFields;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.scheduler.links.directory.Directory;
import dev.allot.scheduler.links.directory.DirectorySettings;
import dev.allot.slurm.Printable;
import dev.allot.slurm.commands.sacctmgr.AccountChanges;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Works out the changes that make accounts and their members follow the directory's groups. */
final class MembershipPlan {
  /** So many removals are never too many. */
  private static final int FEW = 10;

  final List<AccountChange> changes = new ArrayList<>();
  final SyncDirectoryResponse.Builder report = SyncDirectoryResponse.newBuilder();

  private final DirectorySettings settings;
  private final Map<String, Set<Directory.Person>> groups;
  private final SortedMap<String, Account> accounts = new TreeMap<>();

  /** By account, and then by user. */
  private final Table<String, String, Member> members = TreeBasedTable.create();

  /**
   * Plans from the tree as it is.
   *
   * @param formerNames by their ids, the names that people had at the last time
   * @param force whether to make removals that look like a fault of the directory
   */
  MembershipPlan(
      AccountTree tree,
      Map<String, Set<Directory.Person>> groups,
      Map<String, String> formerNames,
      DirectorySettings settings,
      boolean force) {
    this.settings = settings;
    this.groups = groups;
    tree.getAccountsList().forEach(account -> accounts.put(account.getName(), account));
    tree.getMembersList()
        .forEach(member -> members.put(member.getAccount(), member.getUser(), member));
    addAccounts();
    rename(formerNames);
    List<Member> gone = new ArrayList<>();
    int followed = 0;
    for (Account account :
        accounts.values().stream().filter(one -> !one.getGroup().isEmpty()).toList()) {
      followed += members.row(account.getName()).size();
      gone.addAll(follow(account, force));
    }
    if (!force && gone.size() > Math.max(FEW, settings.maxRemoved() * followed)) {
      report.addWarnings(
          "%d of %d members would be removed at once, so none is. If the directory is right, run: allot directory sync --force"
              .formatted(gone.size(), followed));
    } else {
      gone.forEach(
          member ->
              add(
                  AccountChanges.deleteMember(member.getAccount(), member.getUser()),
                  "remove %s from %s".formatted(member.getUser(), member.getAccount())));
    }
  }

  private void addAccounts() {
    Pattern pattern = settings.accounts();
    Set<String> followed =
        accounts.values().stream().map(Account::getGroup).collect(Collectors.toSet());
    for (String group : new TreeSet<>(groups.keySet())) {
      String name = group.toLowerCase(Locale.ROOT);
      if (pattern == null || !pattern.matcher(group).matches() || followed.contains(group)) {
        continue;
      }
      Account account =
          Account.newBuilder().setName(name).setParent(settings.parent()).setGroup(group).build();
      if (accounts.containsKey(name)) {
        report.addWarnings(
            "The account %s does not follow the group %s. To have it do so, run: allot account set %1$s --group '%2$s'"
                .formatted(name, group));
      } else if (isValid(() -> AccountFields.checked(account), "The group " + group)) {
        accounts.put(name, account);
        add(
            AccountChanges.create(account),
            "add the account %s under %s".formatted(name, settings.parent()));
      }
    }
  }

  /**
   * A renamed user keeps their terms, their default account and the accounts that they coordinate,
   * whether or not those follow a group.
   */
  private void rename(Map<String, String> formerNames) {
    Set<Directory.Person> people =
        groups.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
    Set<String> names = people.stream().map(Directory.Person::name).collect(Collectors.toSet());
    for (Directory.Person person :
        people.stream().sorted(Comparator.comparing(Directory.Person::name)).toList()) {
      String former = formerNames.get(person.id());
      if (former == null
          || names.contains(former)
          || former.equals(ROOT)
          || !isValid(() -> Names.name("user", person.name()), "The user " + person.name())) {
        continue;
      }
      int before = changes.size();
      for (Member old : List.copyOf(members.column(former).values())) {
        if (!members.contains(old.getAccount(), person.name())) {
          Member renamed = old.toBuilder().setUser(person.name()).build();
          members.put(old.getAccount(), person.name(), renamed);
          changes.add(AccountChanges.create(renamed));
        }
        members.remove(old.getAccount(), former);
        changes.add(AccountChanges.deleteMember(old.getAccount(), former));
      }
      for (Account old :
          accounts.values().stream()
              .filter(account -> account.getCoordinatorsList().contains(former))
              .toList()) {
        Account renamed =
            old.toBuilder()
                .clearCoordinators()
                .addAllCoordinators(
                    old.getCoordinatorsList().stream()
                        .map(user -> user.equals(former) ? person.name() : user)
                        .toList())
                .build();
        accounts.put(renamed.getName(), renamed);
        changes.add(AccountChanges.update(renamed, List.of("coordinators")));
      }
      if (changes.size() > before) {
        report.addChanges("rename %s to %s".formatted(former, person.name()));
      }
    }
  }

  /** Adds the group's new members, and returns those who have left it. */
  private List<Member> follow(Account account, boolean force) {
    String name = account.getName();
    Set<Directory.Person> people = groups.getOrDefault(account.getGroup(), Set.of());
    if (people.isEmpty()
        && !force
        && (!groups.containsKey(account.getGroup()) || members.containsRow(name))) {
      report.addWarnings(
          "The group %s %s, so the members of %s stay. If that is right, run: allot directory sync --force"
              .formatted(
                  account.getGroup(),
                  groups.containsKey(account.getGroup()) ? "is empty" : "is not in the directory",
                  name));
      return List.of();
    }
    SortedSet<String> users =
        people.stream().map(Directory.Person::name).collect(Collectors.toCollection(TreeSet::new));
    for (String user : users) {
      if (!members.contains(name, user)
          && isValid(() -> Names.name("user", user), "The user " + user)) {
        add(
            AccountChanges.create(Member.newBuilder().setAccount(name).setUser(user).build()),
            "add %s to %s".formatted(user, name));
      }
    }
    return members.row(name).values().stream()
        .filter(
            member ->
                !users.contains(member.getUser())
                    && !(name.equals(ROOT) && member.getUser().equals(ROOT)))
        .toList();
  }

  /** One name that Allot does not take must not hold up the rest. */
  private boolean isValid(Supplier<Object> check, String what) {
    try {
      Object _ = check.get();
      return true;
    } catch (StatusRuntimeException refusal) {
      report.addWarnings(
          Printable.line(what + " is passed over: " + refusal.getStatus().getDescription()));
      return false;
    }
  }

  private void add(AccountChange change, String words) {
    changes.add(change);
    report.addChanges(words);
  }
}
