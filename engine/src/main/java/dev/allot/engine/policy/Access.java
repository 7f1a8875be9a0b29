package dev.allot.engine.policy;

import java.util.Set;

/** Who may use something: the listed users and accounts, or everyone if none is listed. */
public record Access(Set<String> users, Set<String> accounts, Set<String> deniedAccounts) {
  public static final Access EVERYONE = new Access(Set.of(), Set.of(), Set.of());

  public boolean allows(String user, String account) {
    boolean listed = users.contains(user) || accounts.contains(account);
    return (listed || (users.isEmpty() && accounts.isEmpty())) && !deniedAccounts.contains(account);
  }
}
