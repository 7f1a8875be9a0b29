package dev.allot.accounting.accounts;

import com.google.common.collect.Sets;
import dev.allot.accounting.store.Transaction;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The accounts whose details the current caller may read. Staff and operators may read all.
 *
 * @param coordinated the accounts that the caller coordinates and their descendants, even deleted
 *     ones
 * @param joined the accounts of which the caller is a member
 */
public record Visibility(Caller caller, Set<String> coordinated, Set<String> joined) {
  public static Visibility of(Transaction transaction) {
    Caller caller = Caller.current();
    if (caller.isAdministrator()) {
      return new Visibility(caller, Set.of(), Set.of());
    }
    return new Visibility(
        caller,
        !caller.mayCoordinate()
            ? Set.of()
            : names(
                transaction,
                caller,
                """
            WITH RECURSIVE own AS (
              SELECT name FROM accounts WHERE ? = ANY (coordinators)
              UNION SELECT below.name FROM accounts below JOIN own ON below.parent = own.name)
            SELECT name FROM own
            """),
        names(transaction, caller, "SELECT account FROM members WHERE user_name = ?"));
  }

  public boolean seesAll() {
    return caller.readsAll();
  }

  public boolean oversees(String account) {
    return seesAll() || coordinated.contains(account);
  }

  public boolean sees(String account) {
    return oversees(account) || joined.contains(account);
  }

  /**
   * The accounts to list, or null for all. An empty filter means all that the caller may see.
   *
   * @param what the thing being listed, to word the refusal of an account that the caller may not
   *     see
   */
  public String @Nullable [] among(List<String> wanted, String what) {
    if (wanted.isEmpty()) {
      return seesAll() ? null : Sets.union(coordinated, joined).toArray(String[]::new);
    }
    for (String account : wanted) {
      if (!sees(account)) {
        throw ApiErrors.denied(
            "Only those who are in the account %s or coordinate it, and operators, see its %s."
                .formatted(account, what));
      }
    }
    return wanted.toArray(String[]::new);
  }

  private static Set<String> names(Transaction transaction, Caller caller, String sql) {
    return transaction.sql(sql).param(caller.name()).query((row, _) -> row.getString(1)).set();
  }
}
