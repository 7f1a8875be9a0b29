package dev.allot.accounting.usage;

import dev.allot.accounting.accounts.Visibility;
import dev.allot.accounting.store.AccountTree;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.GetUsageRequest;
import dev.allot.api.v1.Usage;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import java.util.ArrayList;
import java.util.List;

/**
 * Whose usage a report is of, once it is known that the caller may have it.
 *
 * @param user any if empty
 * @param account any if empty
 * @param accounts the account and those below it; empty for no bound
 */
record ReportScope(Visibility visibility, String user, String account, List<String> accounts) {
  /** No user's name has brackets. */
  private static final String OTHERS = "(others)";

  static ReportScope of(Transaction transaction, AccountTree accountTree, GetUsageRequest request) {
    Visibility visibility = Visibility.of(transaction);
    String user = request.getUser().isEmpty() ? "" : Names.name("user", request.getUser());
    String account =
        request.getAccount().isEmpty() ? "" : Names.account("account", request.getAccount());
    if (!account.isEmpty() && !isKnown(transaction, accountTree, account)) {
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
        account.isEmpty() || account.equals(AccountTree.ROOT)
            ? List.of()
            : accountTree.family(account));
  }

  /** Whether it is just what the caller may see, rather than all of a user or an account. */
  boolean isCutToVisible() {
    return account.isEmpty() && !visibility.seesAll() && !visibility.caller().actsFor(user);
  }

  /** Without the names that the caller may not see. */
  Usage shown(Usage usage) {
    return visibility.caller().actsFor(usage.getUser()) || visibility.oversees(usage.getAccount())
        ? usage
        : usage.toBuilder().setUser(OTHERS).setAccount(account).build();
  }

  /** The usage's account, and those above it whose sums this report has in full. */
  List<String> countsFor(Usage usage, AccountTree accountTree) {
    List<String> lineage = accountTree.lineage(usage.getAccount());
    List<String> names = new ArrayList<>(List.of(usage.getAccount()));
    for (String above :
        lineage.isEmpty() ? List.of(AccountTree.ROOT) : lineage.subList(1, lineage.size())) {
      if (names.getLast().equals(account) || (isCutToVisible() && !visibility.oversees(above))) {
        break;
      }
      names.add(above);
    }
    return names;
  }

  /** While there are no accounts, jobs may name any. */
  private static boolean isKnown(Transaction transaction, AccountTree accountTree, String account) {
    return !accountTree.lineage(account).isEmpty()
        || transaction
            .jdbc()
            .sql(
                "SELECT EXISTS (SELECT FROM daily_usage WHERE account = ?) OR NOT EXISTS (SELECT FROM accounts WHERE parent <> '' AND NOT deleted)")
            .param(account)
            .query(Boolean.class)
            .single();
  }

  /** Whether the user is or has been at work in an account that the caller coordinates. */
  private static boolean coordinates(Transaction transaction, Visibility visibility, String user) {
    return transaction
        .jdbc()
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
