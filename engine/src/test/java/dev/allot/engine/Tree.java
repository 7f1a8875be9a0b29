package dev.allot.engine;

import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Member;
import dev.allot.engine.model.accounts.Programme;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.accounts.Usage;
import java.util.ArrayList;
import java.util.List;

/** Accounts as a test builds them. */
public final class Tree {
  private final List<Account> accounts = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();
  private final List<Target> targets = new ArrayList<>();
  private final List<Usage> usage = new ArrayList<>();

  /** An account under the root. A user's first is their default. */
  public Tree account(String name, String... users) {
    return account(Account.under(Account.ROOT, name, Terms.PLAIN), users);
  }

  public Tree account(Account account, String... users) {
    accounts.add(account);
    for (String user : users) {
      members.add(
          new Member(
              account.name(),
              user,
              members.stream().noneMatch(one -> one.user().equals(user)),
              Terms.PLAIN));
    }
    return this;
  }

  public Tree member(Member member) {
    members.add(member);
    return this;
  }

  public Tree award(String account, double cores) {
    return award(new Target(account, 0, Long.MAX_VALUE, new RankingAmounts(cores, 0)));
  }

  public Tree award(Target target) {
    targets.add(target);
    return this;
  }

  public Tree used(String account, String user, double cpuSeconds, double gpuSeconds) {
    usage.add(new Usage(account, user, new RankingAmounts(cpuSeconds, gpuSeconds)));
    return this;
  }

  Accounts accounts(long nowMillis) {
    return new Accounts(Programme.DEFAULT, accounts, members, targets, usage, nowMillis);
  }
}
