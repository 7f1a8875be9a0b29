package dev.allot.engine.priority.fairshare;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Billing;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.spread.Spreading;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the fair-share ranks up to date. It starts from the usage that the accounting service last
 * reported and adds what has run since, so the ranks keep moving while that service is down.
 */
public final class FairShare implements JobIndex {
  /** A user who has runs of one ranking in one partition. */
  public record Runner(String partition, Ranking ranking, String account, String user) {}

  private final RunningRates running = new RunningRates();
  private final UsageTracker cpu = new UsageTracker(Ranking.CPU);
  private final UsageTracker gpu = new UsageTracker(Ranking.GPU);
  private final Cluster cluster;

  /** What each run was counted as, which a new policy must not change under it. */
  private final Map<Long, Double> rates = new HashMap<>();

  private Policy policy;
  private Accounts accounts = Accounts.NONE;
  private FairShareRankings shares;
  private RankingAmounts capacity = RankingAmounts.NONE;
  private long clusterVersion = -1;
  private long nowMillis;

  public FairShare(Policy policy, Cluster cluster) {
    this.policy = policy;
    this.cluster = cluster;
    this.shares = new FairShareRankings(accounts, cpu.at(0, 0), gpu.at(0, 0));
  }

  /** The time of the changes that follow. */
  public void advance(long millis) {
    nowMillis = millis;
  }

  public long nowMillis() {
    return nowMillis;
  }

  public Accounts accounts() {
    return accounts;
  }

  public Price price(Job job) {
    Run run = job.presentRun();
    Optional<Spreading> spreading = Spreading.of(policy, cluster.nodes(), job.spec(), run);
    Resources held =
        spreading.map(one -> one.chargeable(job.spec().request(), run.held())).orElseGet(run::held);
    Price price =
        Price.of(policy, accounts.programme().tariff(), job.spec(), run.partition(), held);
    return spreading.map(one -> price.times(one.discount())).orElse(price);
  }

  /** Tells what each user's runs are being charged in a second. */
  public void forEachRunner(ObjDoubleConsumer<Runner> action) {
    running.forEach(action);
  }

  /** What a partition with these resources is worth in a second, in the units of those charges. */
  public double worth(Partition partition, Ranking ranking, Resources all) {
    Billing billing = partition.billing();
    if (billing != null) {
      return billing.of(all, Resources.NONE);
    }
    return ranking == Ranking.CPU
        ? (double) all.get(Resources.CPU)
        : accounts.programme().tariff().rgusOf(all);
  }

  public void setPolicy(Policy next, List<Job> onNodes) {
    policy = next;
    onNodes.forEach(job -> change(job, job, true));
  }

  public void setAccounts(Accounts next, List<Job> onNodes) {
    boolean repriced = !next.programme().tariff().equals(accounts.programme().tariff());
    accounts = next;
    clusterVersion = -1;
    if (repriced) {
      setPolicy(policy, onNodes);
    }
    RankingTree tree = new RankingTree(next);
    cpu.use(tree, nowMillis);
    gpu.use(tree, nowMillis);
    rank();
  }

  /** Goes on from the ranks of the engine of which this one is a copy. */
  public void adopt(FairShareRankings other, List<Job> onNodes) {
    accounts = other.accounts();
    setPolicy(policy, onNodes);
    measure();
    RankingTree tree = new RankingTree(accounts);
    cpu.adopt(tree, other.cpu(), capacity.cpu());
    gpu.adopt(tree, other.gpu(), capacity.gpu());
    shares = other;
  }

  /** The ranks as they are now. */
  public FairShareRankings current() {
    return accounts.areEnforced() ? rank() : shares;
  }

  /** The ranks as they were last worked out, unless jobs have changed since. */
  public FairShareRankings latest() {
    return cpu.settled() == null || gpu.settled() == null ? current() : shares;
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    change(before, after, false);
  }

  private void change(@Nullable Job before, Job after, boolean repriced) {
    if (before != null
        && !repriced
        && isWork(before) == isWork(after)
        && isCharged(before) == isCharged(after)
        && before.spec().equals(after.spec())) {
      return;
    }
    // Adding first keeps a user who has work throughout from ever seeming idle.
    double rate = isCharged(after) ? price(after).rate() : 0;
    Double former = rate > 0 ? rates.put(after.id(), rate) : rates.remove(after.id());
    if (rate > 0) {
      running.add(after, rate);
    }
    if (before != null && former != null) {
      running.add(before, -former);
    }
    if (isWork(after)) {
      tally(after).add(after.spec(), 1, rate, nowMillis);
    }
    if (before != null && isWork(before)) {
      tally(before).add(before.spec(), -1, former == null ? 0 : -former, nowMillis);
    }
  }

  private FairShareRankings rank() {
    if (clusterVersion != cluster.version()) {
      measure();
    }
    shares =
        new FairShareRankings(
            accounts, cpu.at(capacity.cpu(), nowMillis), gpu.at(capacity.gpu(), nowMillis));
    return shares;
  }

  private void measure() {
    clusterVersion = cluster.version();
    capacity =
        accounts.programme().toAward(accounts.programme().tariff().capacity(cluster.nodes()));
  }

  private UsageTracker tally(Job job) {
    return Ranking.of(job.spec().request()) == Ranking.CPU ? cpu : gpu;
  }

  private static boolean isWork(Job job) {
    return job.isQueued() || job.state().holdsNodes();
  }

  private static boolean isCharged(Job job) {
    return job.state().holdsNodes() && !job.presentRun().suspended();
  }
}
