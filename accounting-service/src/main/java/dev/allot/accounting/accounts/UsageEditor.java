package dev.allot.accounting.accounts;

import dev.allot.accounting.books.Differences;
import dev.allot.accounting.books.Sitting;
import dev.allot.accounting.ledger.Decayed;
import dev.allot.accounting.ledger.Payer;
import dev.allot.accounting.ledger.RecentUsages;
import dev.allot.api.v1.RecentUsage;
import dev.allot.engine.accounts.Ranking;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.platform.fields.Ranges;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sets decayed usage by hand. The values are gathered, so that many cost as little as one. */
final class UsageEditor {
  private static final double MAX_SECONDS = 1e20;

  private final Sitting sitting;
  private final MemberEditor members;
  private final Map<Payer, Decayed> values = new HashMap<>();

  UsageEditor(Sitting sitting, MemberEditor members) {
    this.sitting = sitting;
    this.members = members;
  }

  void set(RecentUsage given) {
    members.authority().administers("set recent usage");
    String account = members.tree().get(Names.account("account", given.getAccount())).getName();
    if (!given.hasCpu() && !given.hasGpu()) {
      throw ApiErrors.invalid("setRecentUsage", "changes nothing. Give cpu or gpu.");
    }
    if (given.hasCpu()) {
      set(
          account,
          given.getUser(),
          Ranking.CPU,
          Ranges.real("cpu", given.getCpu(), 0, MAX_SECONDS));
    }
    if (given.hasGpu()) {
      set(
          account,
          given.getUser(),
          Ranking.GPU,
          Ranges.real("gpu", given.getGpu(), 0, MAX_SECONDS));
    }
    sitting.audit(
        "usage.set",
        account,
        given.getUser(),
        Differences.of(given.toBuilder().clearAccount().clearUser().build()),
        "");
  }

  void save() {
    new RecentUsages(sitting).put(values);
  }

  private void set(String account, String user, Ranking ranking, double seconds) {
    Decayed value = Decayed.setAt(sitting.nowMillis(), seconds);
    if (!user.isEmpty()) {
      values.put(new Payer(account, members.find(account, user).getUser(), ranking), value);
      return;
    }
    if (seconds != 0) {
      throw ApiErrors.invalid("user", "is missing. A whole account's usage can only be set to 0.");
    }
    List<String> family = members.tree().family(account);
    members
        .roster()
        .in(family)
        .forEach(
            member -> values.put(new Payer(member.getAccount(), member.getUser(), ranking), value));
    new RecentUsages(sitting)
        .payersIn(family).stream()
            .filter(payer -> payer.ranking() == ranking)
            .forEach(payer -> values.put(payer, value));
  }
}
