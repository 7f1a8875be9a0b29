package dev.allot.engine.model.policy;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.JobSpec;
import java.util.List;
import java.util.Set;

/**
 * The users and accounts that may use a partition, a QOS or a reservation. If none is listed,
 * everyone may.
 */
public record AccessList(Set<String> users, Set<String> accounts, Set<String> deniedAccounts) {
  public static final AccessList EVERYONE = new AccessList(Set.of(), Set.of(), Set.of());

  /** An account that is listed or denied stands for those below it too. */
  public boolean allows(JobSpec spec, Accounts tree) {
    List<String> lineage = tree.lineage(spec.account());
    boolean listed = users.contains(spec.owner()) || lineage.stream().anyMatch(accounts::contains);
    return (listed || (users.isEmpty() && accounts.isEmpty()))
        && lineage.stream().noneMatch(deniedAccounts::contains);
  }
}
