import dev.allot.engine.Engine;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Member;
import dev.allot.engine.model.accounts.Programme;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.accounts.Usage;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.PriorityWeights;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Times building and ranking a synthetic tree of 10,000 accounts and 100,000 users. */
final class Ranking {
  void main() {
    Random random = new Random(1);
    List<Account> accounts = new ArrayList<>();
    List<Member> members = new ArrayList<>();
    List<Target> targets = new ArrayList<>();
    List<Usage> usage = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      accounts.add(Account.under(i < 10 ? Account.ROOT : "a" + i % 10, "a" + i, Terms.PLAIN));
      if (i % 7 == 6) {
        targets.add(new Target("a" + i, 0, 100, new RankingAmounts(random.nextInt(1, 500), i % 3)));
      }
    }
    for (int i = 0; i < 100_000; i++) {
      String account = "a" + random.nextInt(10, 10_000);
      members.add(new Member(account, "u" + i, true, Terms.PLAIN));
      RankingAmounts seconds = new RankingAmounts(random.nextDouble(1e8), random.nextDouble(1e6));
      usage.add(new Usage(account, "u" + i, seconds));
    }
    EngineSettings settings = new EngineSettings(1000, 1, Comparator.naturalOrder());
    Policy policy = Policy.plain(PriorityWeights.DEFAULT, Backfill.DEFAULT);
    Engine engine = new Engine(settings, policy, List.of(), 0);
    List<Long> building = new ArrayList<>();
    List<Long> ranking = new ArrayList<>();
    for (int round = 0; round < 11; round++) {
      long began = System.nanoTime();
      Accounts tree = new Accounts(Programme.DEFAULT, accounts, members, targets, usage, 1);
      long built = System.nanoTime();
      engine.apply(new Event.SetAccounts(tree), 1);
      building.add((built - began) / 1_000_000);
      ranking.add((System.nanoTime() - built) / 1_000_000);
    }
    print("tree", building);
    print("ranks", ranking);
  }

  private static void print(String name, List<Long> millis) {
    print(name + "_first", millis.getFirst());
    print(name + "_median", millis.stream().sorted().toList().get(millis.size() / 2));
  }

  private static void print(String figure, long millis) {
    System.out.printf("{\"figure\": \"%s\", \"value\": %d, \"unit\": \"ms\"}%n", figure, millis);
  }
}
