package dev.allot.engine.model.policy;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.JobSpec;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The users and accounts that may use a partition, a QOS or a reservation. If none is listed,
 * everyone may.
 *
 * @param groupMembers if present, a user must also be among these
 */
public record AccessList(
    Set<String> users,
    Set<String> accounts,
    Set<String> deniedAccounts,
    @Nullable Set<String> groupMembers) {
  public static final AccessList EVERYONE = new AccessList(Set.of(), Set.of(), Set.of());

  /** One that names no groups. */
  public AccessList(Set<String> users, Set<String> accounts, Set<String> deniedAccounts) {
    this(users, accounts, deniedAccounts, null);
  }

  public boolean listsAnyone() {
    return !users.isEmpty() || !accounts.isEmpty() || groupMembers != null;
  }

  public boolean groupsHave(String user) {
    return groupMembers == null || groupMembers.contains(user);
  }

  /** An account that is listed or denied stands for those below it too. */
  public boolean allows(JobSpec spec, Accounts tree) {
    List<String> lineage = tree.lineage(spec.account());
    boolean listed = users.contains(spec.owner()) || lineage.stream().anyMatch(accounts::contains);
    return (listed || (users.isEmpty() && accounts.isEmpty()))
        && groupsHave(spec.owner())
        && lineage.stream().noneMatch(deniedAccounts::contains);
  }
}
