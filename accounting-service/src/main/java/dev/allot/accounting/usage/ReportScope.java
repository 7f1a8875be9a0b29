package dev.allot.accounting.usage;

import dev.allot.accounting.accounts.Visibility;
import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.GetUsageRequest;
import dev.allot.api.v1.Usage;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import java.util.ArrayList;
import java.util.List;

/**
 * The users and accounts that a usage report covers, checked against what the caller may see.
 *
 * @param user empty for all users
 * @param account empty for all accounts
 * @param accounts the account and its descendants, or empty for all accounts
 */
record ReportScope(Visibility visibility, String user, String account, List<String> accounts) {
  /** No user's name has brackets. */
  private static final String OTHERS = "(others)";

  static ReportScope of(Transaction transaction, AccountTable tree, GetUsageRequest request) {
    Visibility visibility = Visibility.of(transaction);
    String user = request.getUser().isEmpty() ? "" : Names.name("user", request.getUser());
    String account =
        request.getAccount().isEmpty() ? "" : Names.account("account", request.getAccount());
    if (!account.isEmpty() && !isKnown(transaction, tree, account)) {
      throw ApiErrors.notFound("There is no account " + ApiErrors.quote(account) + ".");
    }
    if (!user.isEmpty()
        && !visibility.caller().actsFor(user)
        && !(account.isEmpty()
            ? visibility.seesAll() || coordinates(transaction, visibility, user)
            : visibility.oversees(account))) {
      throw ApiErrors.denied(
          "Only operators and the coordinators of their accounts see another user's usage.");
    }
    if (user.isEmpty() && !account.isEmpty() && !visibility.sees(account)) {
      throw ApiErrors.denied(
          "Only those who are in the account %s or coordinate it, and operators, see its usage. Name yourself as the user for your own part."
              .formatted(account));
    }
    return new ReportScope(
        visibility,
        user,
        account,
        account.isEmpty() || account.equals(AccountTable.ROOT) ? List.of() : tree.subtree(account));
  }

  /**
   * Whether the report must be narrowed to the caller's own usage and the accounts that they
   * coordinate.
   */
  boolean isNarrowedToVisible() {
    return account.isEmpty() && !visibility.seesAll() && !visibility.caller().actsFor(user);
  }

  /** Hides the user's name and sub-account from a caller who may not see them. */
  Usage shown(Usage usage) {
    return visibility.caller().actsFor(usage.getUser()) || visibility.oversees(usage.getAccount())
        ? usage
        : usage.toBuilder().setUser(OTHERS).setAccount(account).build();
  }

  /** The usage's account, and those of its ancestors whose whole usage is in this report. */
  List<String> countsFor(Usage usage, AccountTable tree) {
    List<String> pathToRoot = tree.pathToRoot(usage.getAccount());
    List<String> names = new ArrayList<>(List.of(usage.getAccount()));
    for (String above :
        pathToRoot.isEmpty()
            ? List.of(AccountTable.ROOT)
            : pathToRoot.subList(1, pathToRoot.size())) {
      if (names.getLast().equals(account)
          || (isNarrowedToVisible() && !visibility.oversees(above))) {
        break;
      }
      names.add(above);
    }
    return names;
  }

  /** While there are no accounts, jobs may name any. */
  private static boolean isKnown(Transaction transaction, AccountTable tree, String account) {
    return !tree.pathToRoot(account).isEmpty()
        || transaction
            .sql(
                "SELECT EXISTS (SELECT FROM daily_usage WHERE account = ?) OR NOT EXISTS (SELECT FROM accounts WHERE parent <> '' AND NOT deleted)")
            .param(account)
            .query(Boolean.class)
            .single();
  }

  /** Whether the user belongs to an account that the caller coordinates, or has usage in one. */
  private static boolean coordinates(Transaction transaction, Visibility visibility, String user) {
    return transaction
        .sql(
            """
            SELECT EXISTS (SELECT FROM members WHERE user_name = :user AND account = ANY (:accounts::text[]))
              OR EXISTS (SELECT FROM daily_usage WHERE user_name = :user AND account = ANY (:accounts::text[]))
            """)
        .param("user", user)
        .param("accounts", visibility.coordinated().toArray(String[]::new))
        .query(Boolean.class)
        .single();
  }
}
