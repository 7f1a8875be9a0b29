package dev.allot.engine.queue.eligibility;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.PartitionSizes;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.model.resources.JobSize;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.placement.spread.SharingPlacer;
import dev.allot.engine.priority.Priorities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Works out in which partitions, and on which nodes, a job may run. One instance holds for one
 * policy, one tree of accounts and one set of nodes. Admission and passes both ask here, so they
 * cannot disagree.
 */
public final class Eligibility {
  private static final int REMEMBERED_POOLS = 10_000;

  /** The eligible partitions of a class of jobs or, if it has none, why. */
  public record Options(List<EligiblePartition> partitions, Reason refusal) {}

  private record Shape(String partition, String reservation, Request request) {}

  private final Policy policy;
  private final Accounts accounts;
  private final Cluster cluster;
  private final Priorities priorities;
  private final PartitionSizes sizes;
  private final long clusterVersion;
  private final Map<Shape, EligibleNodes> pools = new HashMap<>();

  public Eligibility(Policy policy, Accounts accounts, Cluster cluster) {
    this.accounts = accounts;
    this.policy = policy;
    this.cluster = cluster;
    this.priorities = new Priorities(policy);
    this.sizes = new PartitionSizes(policy, cluster.nodes());
    this.clusterVersion = cluster.version();
  }

  /** This or, if a node has changed since it was made, a new one. */
  public Eligibility current() {
    return clusterVersion == cluster.version() ? this : new Eligibility(policy, accounts, cluster);
  }

  public Policy policy() {
    return policy;
  }

  public Priorities priorities() {
    return priorities;
  }

  public PartitionSizes partitionSizes() {
    return sizes;
  }

  public Options options(JobSpec spec) {
    List<EligiblePartition> partitions = new ArrayList<>();
    Reason refusal = Reason.NONE;
    for (String name : spec.partitions().reversed()) {
      Optional<Obstacle> obstacle = obstacle(spec, name);
      if (obstacle.isPresent()) {
        refusal = refusal.equals(Reason.NONE) ? obstacle.get().reason() : refusal;
        continue;
      }
      Partition partition = policy.partition(name).orElseThrow();
      Qos qos = policy.qos(spec.qos()).orElseThrow();
      EligibleNodes pool = pool(spec, partition);
      if (policy.paused() || partition.paused()) {
        String what = policy.paused() ? "the cluster" : "partition " + name;
        refusal =
            new Reason("PartitionDown", "An administrator has paused all starts in " + what + ".");
      } else if (pool.outage() != null) {
        refusal = pool.outage();
      } else {

        int byRules =
            RuleMatches.mostNodes(policy.rules(), spec, accounts, JobSize.of(pool.least()));
        int own = partition.maxNodesFor(qos);
        int mostNodes = own == 0 || (byRules > 0 && byRules < own) ? byRules : own;
        JobLimits limits = limits(spec, name);
        partitions.addFirst(
            new EligiblePartition(
                spec,
                partition,
                qos,
                pool.inService(),
                mostNodes,
                partition
                        .backendWithout(Backend.Capability.SPREADING, cluster.backends())
                        .isPresent()
                    ? List.of()
                    : SharingPlacer.possible(
                        spec,
                        partition,
                        pool.inService(),
                        cluster.layout(),
                        parts ->
                            (mostNodes == 0 || parts.size() <= mostNodes)
                                && overLimit(limits, spec, name, parts).isEmpty()),
                sizes.of(partition),
                priorities,
                accounts.member(spec.account(), spec.owner()),
                limits,
                Footprint.least(policy, spec, name)));
      }
    }
    return new Options(List.copyOf(partitions), refusal);
  }

  /** What keeps the job from ever running in this partition, as things are set up. */
  public Optional<Obstacle> obstacle(JobSpec spec, String partitionName) {
    Optional<Obstacle> barred =
        AccessChecks.obstacle(policy, accounts, spec, partitionName)
            .or(() -> MembershipChecks.obstacle(accounts, spec, partitionName));
    if (barred.isPresent()) {
      return barred;
    }
    Partition partition = policy.partition(partitionName).orElseThrow();
    EligibleNodes pool = pool(spec, partition);
    if (pool.never() != null) {
      return Optional.of(pool.never());
    }
    return SizeChecks.obstacle(
            partition,
            policy.qos(spec.qos()).orElseThrow(),
            spec.request(),
            JobSize.of(pool.least()))
        .or(() -> overLimit(limits(spec, partitionName), spec, partitionName, pool.least()));
  }

  public JobLimits limits(JobSpec spec, String partition) {
    return JobLimits.of(policy, accounts, spec, partition);
  }

  /**
   * What the job would hold on idle nodes of a partition or, if it could not run there, what it
   * asks for.
   */
  public Footprint footprint(JobSpec spec, String name) {
    return policy
        .partition(name)
        .map(partition -> pool(spec, partition).least())
        .filter(parts -> !parts.isEmpty())
        .map(parts -> Footprint.of(policy, spec, name, parts))
        .orElseGet(() -> Footprint.least(policy, spec, name));
  }

  /**
   * The request's size on the idle nodes of each of the job's partitions that could run it. If none
   * could, it is measured where else it could run, since a rule may yet send it there.
   */
  public List<JobSize> sizes(JobSpec spec, Request request) {
    Function<Partition, Stream<JobSize>> measured =
        partition ->
            Stream.of(pool(spec, partition, partition.sharing().withMemoryOf(request)).least())
                .filter(parts -> !parts.isEmpty())
                .map(JobSize::of);
    List<JobSize> own =
        spec.partitions().stream()
            .flatMap(name -> policy.partition(name).stream())
            .flatMap(measured)
            .toList();
    return own.isEmpty()
        ? List.of(
            policy.partitions().stream()
                .flatMap(measured)
                .findFirst()
                .orElseGet(() -> JobSize.least(request)))
        : own;
  }

  /**
   * A limit that jobs of one owner break if they run at once, even with nothing else beside them.
   */
  public Optional<Obstacle> overLimitTogether(List<JobSpec> specs) {
    Map<Limit, Long> sums = new LinkedHashMap<>();
    for (JobSpec spec : specs) {
      String partition = spec.partitions().getFirst();
      JobLimits limits = limits(spec, partition);
      Footprint least = Footprint.least(policy, spec, partition);
      // Components may share nodes.
      limits.all().stream()
          .filter(
              limit ->
                  limit.kind().isShared()
                      && !limit.kind().isOfTime()
                      && !limit.resource().equals(Limits.NODES)
                      && limit.amount() > 0)
          .forEach(limit -> sums.merge(limit, least.get(limit.resource()), Long::sum));
    }
    return sums.entrySet().stream()
        .filter(sum -> sum.getValue() > sum.getKey().amount())
        .findFirst()
        .map(sum -> LimitWords.of(sum.getKey(), sum.getValue(), 0, 0));
  }

  private Optional<Obstacle> overLimit(
      JobLimits limits, JobSpec spec, String partition, List<NodeAllocation> parts) {
    return limits.isEmpty()
        ? Optional.empty()
        : limits.brokenBy(Footprint.of(policy, spec, partition, parts), spec.leastSeconds());
  }

  private EligibleNodes pool(JobSpec spec, Partition partition) {
    return pool(spec, partition, partition.sharing().applyTo(spec.request()));
  }

  private EligibleNodes pool(JobSpec spec, Partition partition, Request request) {
    if (pools.size() >= REMEMBERED_POOLS) {
      pools.clear();
    }
    return pools.computeIfAbsent(
        new Shape(partition.name(), spec.reservation(), request),
        _ ->
            EligibleNodes.of(
                request, partition, policy.reservation(spec.reservation()).orElse(null), cluster));
  }
}
