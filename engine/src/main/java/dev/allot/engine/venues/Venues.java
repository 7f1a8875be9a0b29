package dev.allot.engine.venues;

import dev.allot.engine.accounts.Accounts;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.policy.Partition;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.policy.Qos;
import dev.allot.engine.priority.Priorities;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Share;
import dev.allot.engine.resources.Size;
import dev.allot.engine.spread.Arranger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Says where jobs may run under one policy and one tree of accounts, on one set of nodes. Admission
 * and the pass ask the same question, so what is refused and what waits cannot disagree.
 */
public final class Venues {
  private static final int REMEMBERED_POOLS = 10_000;

  /** The venues of a class of jobs or, if it has none, why. */
  public record Options(List<Venue> venues, Reason refusal) {}

  private record Shape(String partition, String reservation, Request request) {}

  private final Policy policy;
  private final Accounts accounts;
  private final Cluster cluster;
  private final Priorities priorities;
  private final long clusterVersion;
  private final Map<Shape, Pool> pools = new HashMap<>();

  public Venues(Policy policy, Accounts accounts, Cluster cluster) {
    this.accounts = accounts;
    this.policy = policy;
    this.cluster = cluster;
    this.priorities = new Priorities(policy);
    this.clusterVersion = cluster.version();
  }

  /** This or, if a node has changed since it was made, a new one. */
  public Venues current() {
    return clusterVersion == cluster.version() ? this : new Venues(policy, accounts, cluster);
  }

  public Policy policy() {
    return policy;
  }

  public Priorities priorities() {
    return priorities;
  }

  public Options options(JobSpec spec) {
    List<Venue> venues = new ArrayList<>();
    Reason refusal = Reason.NONE;
    for (String name : spec.partitions().reversed()) {
      Optional<Obstacle> obstacle = obstacle(spec, name);
      if (obstacle.isPresent()) {
        refusal = refusal.equals(Reason.NONE) ? obstacle.get().reason() : refusal;
        continue;
      }
      Partition partition = policy.partition(name).orElseThrow();
      Qos qos = policy.qos(spec.qos()).orElseThrow();
      Pool pool = pool(spec, partition);
      if (policy.paused() || partition.paused()) {
        String what = policy.paused() ? "the cluster" : "partition " + name;
        refusal =
            new Reason("PartitionDown", "An administrator has paused all starts in " + what + ".");
      } else if (pool.outage() != null) {
        refusal = pool.outage();
      } else {

        int byRules = RuleMatches.mostNodes(policy.rules(), spec, accounts, Size.of(pool.least()));
        int mostNodes =
            partition.maxNodes() == 0 || (byRules > 0 && byRules < partition.maxNodes())
                ? byRules
                : partition.maxNodes();
        venues.addFirst(
            new Venue(
                spec,
                partition,
                qos,
                pool.inService(),
                mostNodes,
                Arranger.possible(
                    spec,
                    partition,
                    pool.inService(),
                    cluster.layout(),
                    shares ->
                        (mostNodes == 0 || shares.size() <= mostNodes)
                            && overLimit(spec, shares).isEmpty()),
                priorities,
                accounts.member(spec.account(), spec.owner())));
      }
    }
    return new Options(List.copyOf(venues), refusal);
  }

  /** What keeps the job from ever running in this partition, as things are set up. */
  public Optional<Obstacle> obstacle(JobSpec spec, String partitionName) {
    Optional<Obstacle> barred =
        Entitlements.obstacle(policy, accounts, spec, partitionName)
            .or(() -> Memberships.obstacle(accounts, spec));
    if (barred.isPresent()) {
      return barred;
    }
    Partition partition = policy.partition(partitionName).orElseThrow();
    Pool pool = pool(spec, partition);
    if (pool.never() != null) {
      return Optional.of(pool.never());
    }
    if (partition.maxNodes() > 0 && pool.least().size() > partition.maxNodes()) {
      return Optional.of(
          new Obstacle(
              "resources.nodes",
              "PartitionNodeLimit",
              "partition %s limits a job's nodes to %d, and this one needs %d. Ask for less, or use another partition."
                  .formatted(partitionName, partition.maxNodes(), pool.least().size())));
    }
    return overLimit(spec, pool.least());
  }

  /**
   * The request's size on the idle nodes of each of the job's partitions that could run it. If none
   * could, it is measured where else it could run, since a rule may yet send it there.
   */
  public List<Size> sizes(JobSpec spec, Request request) {
    Function<Partition, Stream<Size>> measured =
        partition ->
            Stream.of(pool(spec, partition, partition.sharing().withMemoryOf(request)).least())
                .filter(shares -> !shares.isEmpty())
                .map(Size::of);
    List<Size> own =
        spec.partitions().stream()
            .flatMap(name -> policy.partition(name).stream())
            .flatMap(measured)
            .toList();
    return own.isEmpty()
        ? List.of(
            policy.partitions().stream()
                .flatMap(measured)
                .findFirst()
                .orElseGet(() -> Size.least(request)))
        : own;
  }

  private Optional<Obstacle> overLimit(JobSpec spec, List<Share> shares) {
    return Quotas.obstacle(policy.qos(spec.qos()).orElseThrow(), shares)
        .or(() -> Caps.obstacle(accounts, spec, shares));
  }

  private Pool pool(JobSpec spec, Partition partition) {
    return pool(spec, partition, partition.sharing().applyTo(spec.request()));
  }

  private Pool pool(JobSpec spec, Partition partition, Request request) {
    if (pools.size() >= REMEMBERED_POOLS) {
      pools.clear();
    }
    return pools.computeIfAbsent(
        new Shape(partition.name(), spec.reservation(), request),
        _ ->
            Pool.of(
                request, partition, policy.reservation(spec.reservation()).orElse(null), cluster));
  }
}
