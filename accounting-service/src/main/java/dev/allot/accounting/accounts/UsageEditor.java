package dev.allot.accounting.accounts;

import dev.allot.accounting.ledger.BudgetTable;
import dev.allot.accounting.ledger.DecayedUsage;
import dev.allot.accounting.ledger.DecayedUsageTable;
import dev.allot.accounting.ledger.Payer;
import dev.allot.accounting.store.AuditDiff;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.BudgetReset;
import dev.allot.api.v1.RecentUsage;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.mapping.accounts.AccountFields;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Overwrites decayed usage, as {@code sacctmgr}'s RawUsage does, and resets budgets. All values of
 * usage are saved in one statement.
 */
final class UsageEditor {
  private final Transaction transaction;
  private final MemberEditor members;
  private final Map<Payer, DecayedUsage> values = new HashMap<>();

  UsageEditor(Transaction transaction, MemberEditor members) {
    this.transaction = transaction;
    this.members = members;
  }

  void set(RecentUsage given) {
    members.permissions().requireAdministrator("set recent usage");
    String account = members.tree().get(Names.account("account", given.getAccount())).getName();
    if (!given.hasCpu() && !given.hasGpu()) {
      throw ApiErrors.invalid("setRecentUsage", "changes nothing. Give cpu or gpu.");
    }
    AccountFields.checkUsage(given);
    if (given.hasCpu()) {
      set(account, given.getUser(), Ranking.CPU, given.getCpu());
    }
    if (given.hasGpu()) {
      set(account, given.getUser(), Ranking.GPU, given.getGpu());
    }
    transaction.audit(
        "usage.set",
        account,
        given.getUser(),
        AuditDiff.of(given.toBuilder().clearAccount().clearUser().build()),
        "");
  }

  void reset(BudgetReset given) {
    members.permissions().requireAdministrator("reset a budget");
    if (given.getQos().isEmpty() == given.getAccount().isEmpty()
        || (given.getAccount().isEmpty() && !given.getUser().isEmpty())) {
      throw ApiErrors.invalid(
          "resetBudget", "must name a QOS, or else an account with or without a user.");
    }
    if (!given.getQos().isEmpty()) {
      new BudgetTable(transaction).reset(Names.name("qos", given.getQos()), List.of(), "");
      transaction.audit("budget.reset", "", given.getQos(), "QOS " + given.getQos(), "");
      return;
    }
    String account = members.tree().get(Names.account("account", given.getAccount())).getName();
    String user = given.getUser().isEmpty() ? "" : members.find(account, given.getUser()).getUser();
    new BudgetTable(transaction)
        .reset("", user.isEmpty() ? members.tree().subtree(account) : List.of(account), user);
    transaction.audit("budget.reset", account, user, "", "");
  }

  void save() {
    new DecayedUsageTable(transaction).put(values);
  }

  private void set(String account, String user, Ranking ranking, double seconds) {
    DecayedUsage value = DecayedUsage.setAt(transaction.nowMillis(), seconds);
    if (!user.isEmpty()) {
      values.put(new Payer(account, members.find(account, user).getUser(), ranking), value);
      return;
    }
    List<String> subtree = members.tree().subtree(account);
    members
        .memberships()
        .in(subtree)
        .forEach(
            member -> values.put(new Payer(member.getAccount(), member.getUser(), ranking), value));
    new DecayedUsageTable(transaction)
        .payersIn(subtree).stream()
            .filter(payer -> payer.ranking() == ranking)
            .forEach(payer -> values.put(payer, value));
  }
}
