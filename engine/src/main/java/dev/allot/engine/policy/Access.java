package dev.allot.engine.policy;

import dev.allot.engine.accounts.Accounts;
import dev.allot.engine.jobs.JobSpec;
import java.util.List;
import java.util.Set;

/** Who may use something: the listed users and accounts, or everyone if none is listed. */
public record Access(Set<String> users, Set<String> accounts, Set<String> deniedAccounts) {
  public static final Access EVERYONE = new Access(Set.of(), Set.of(), Set.of());

  /** An account that is listed or denied stands for those below it too. */
  public boolean allows(JobSpec spec, Accounts tree) {
    List<String> lineage = tree.lineage(spec.account());
    boolean listed = users.contains(spec.owner()) || lineage.stream().anyMatch(accounts::contains);
    return (listed || (users.isEmpty() && accounts.isEmpty()))
        && lineage.stream().noneMatch(deniedAccounts::contains);
  }
}
