package dev.allot.slurm.commands.scontrol;

import dev.allot.api.v1.Enforcement;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Policy;
import dev.allot.api.v1.PriorityWeights;
import dev.allot.api.v1.Programme;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.Rank;
import dev.allot.api.v1.Scheduler;
import dev.allot.api.v1.Topology;
import dev.allot.slurm.commands.squeue.Squeue;
import dev.allot.slurm.jobs.FixedWidth;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.ArraySpec;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.GenericResources;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.TimeFormat;
import dev.allot.slurm.values.TimeSpans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Formats "scontrol show config": the cluster's own values, under the names of Slurm's settings
 * that mean the same.
 */
public final class ConfigDescription {
  /** The release whose commands these follow. */
  public static final String SLURM_VERSION = "22.05.8";

  private static final int KEY_WIDTH = 23;

  /** What is so on every cluster. */
  private static final String FIXED =
      """
      AccountingStorageEnforce = associations,limits,qos
      AccountingStorageTRES = cpu,mem,node,billing,gres/gpu
      AccountingStorageType = accounting_storage/slurmdbd
      AccountingStoreFlags = job_comment,job_env,job_script
      AuthType = auth/jwt
      DisableRootJobs = No
      EnforcePartLimits = ANY
      FirstJobId = 1
      InactiveLimit = 0 sec
      JobFileAppend = 0
      JobRequeue = 1
      KillOnBadExit = 0
      MaxMemPerNode = UNLIMITED
      MpiDefault = pmix
      OverTimeLimit = 0 min
      PriorityType = priority/multifactor
      PriorityUsageResetPeriod = NONE
      PriorityWeightAssoc = 0
      PriorityWeightTRES = (null)
      PropagatePrioProcess = 0
      PropagateResourceLimits = (null)
      PropagateResourceLimitsExcept = MEMLOCK
      ResvOverRun = 0 min
      ReturnToService = 2
      SchedulerType = sched/backfill
      ScronParameters = enable
      SelectType = select/cons_tres
      SelectTypeParameters = CR_CPU_MEMORY
      TrackWCKey = No
      VSizeFactor = 0 percent
      WaitTime = 0 sec
      """;

  /**
   * All that the values are read from. The programme is absent while accounting does not answer.
   */
  public record Sources(
      String host,
      Scheduler scheduler,
      Policy policy,
      Optional<Programme> programme,
      List<Partition> partitions,
      List<Qos> qos,
      List<Node> nodes,
      Topology topology) {}

  private final Map<String, Object> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private ConfigDescription() {}

  public static List<String> lines(Sources from, TimeFormat times, UnixUsers users) {
    ConfigDescription config = new ConfigDescription();
    FIXED
        .lines()
        .map(line -> line.split(" = ", 2))
        .forEach(pair -> config.values.put(pair[0], pair[1]));
    config.scheduler(from, times, users);
    config.queue(from);
    config.nodes(from.nodes(), from.topology());
    List<String> lines =
        new ArrayList<>(
            List.of("Configuration data as of " + times.format(DateTimes.timestamp(times.now()))));
    config.values.forEach(
        (key, value) ->
            lines.add(
                FixedWidth.fit(key, Math.max(KEY_WIDTH, key.length()), false, "") + " = " + value));
    return lines;
  }

  private void scheduler(Sources from, TimeFormat times, UnixUsers users) {
    Scheduler scheduler = from.scheduler();
    values.put("BOOT_TIME", times.format(scheduler.getStartTime()));
    values.put("ClusterName", ThisCluster.NAME);
    values.put("MaxArraySize", ArraySpec.MAX_INDEX + 1);
    values.put("MaxJobCount", scheduler.getMaxActiveJobs());
    values.put("MinJobAge", Squeue.ENDED_JOB_AGE.toSeconds() + " sec");
    values.put("NEXT_JOB_ID", scheduler.getLastJobId() + 1);
    values.put("SLURM_VERSION", SLURM_VERSION);
    values.put("SlurmctldHost[0]", from.host());
    values.put(
        "SlurmUser",
        scheduler.getUnixUser()
            + users.part(scheduler.getUnixUser(), user -> "(" + user.uid() + ")", ""));
  }

  private void queue(Sources from) {
    Policy policy = from.policy();
    PriorityWeights weights = policy.getWeights();
    values.put("Licenses", KeyValueRecord.orNull(Licences.format(policy.getLicencesMap())));
    values.put("PrivateData", policy.getHideOthersJobs() ? "jobs" : "none");
    values.put("PriorityFavorSmall", weights.getFavourLarge() ? "No" : "Yes");
    values.put("PriorityWeightAge", weights.getAge());
    values.put("PriorityWeightFairShare", weights.getFairShare());
    values.put("PriorityWeightJobSize", weights.getSize());
    values.put("PriorityWeightPartition", weights.getPartition());
    values.put("PriorityWeightQOS", weights.getQos());
    values.put("SchedulerParameters", "bf_max_job_test=" + policy.getBackfill().getDepth());
    if (weights.getMaxAge().getSeconds() > 0) {
      values.put("PriorityMaxAge", TimeSpans.full(weights.getMaxAge().getSeconds()));
    }
    from.programme()
        .ifPresent(
            programme ->
                values.put(
                    "PriorityDecayHalfLife", TimeSpans.full(programme.getHalfLife().getSeconds())));
    long memory =
        from.partitions().stream()
            .filter(Partition::getIsDefault)
            .mapToLong(Partition::getDefaultMemoryPerCpuMib)
            .sum();
    values.put(memory == 0 ? "DefMemPerNode" : "DefMemPerCPU", memory == 0 ? "UNLIMITED" : memory);
    List<Rank> byPartition =
        from.partitions().stream()
            .map(Partition::getRank)
            .filter(rank -> rank.getPreemptionValue() > 0)
            .toList();
    List<Rank> byQos =
        from.qos().stream()
            .map(Qos::getRank)
            .filter(rank -> rank.getPreemptionValue() > 0)
            .toList();
    values.put(
        "PreemptType",
        !byQos.isEmpty()
            ? "preempt/qos"
            : byPartition.isEmpty() ? "preempt/none" : "preempt/partition_prio");
    values.put(
        "PreemptMode",
        Stream.concat(byQos.stream(), byPartition.stream())
            .map(rank -> rank.getPreemption().name().replace("PREEMPTION_", ""))
            .findFirst()
            .orElse("OFF"));
  }

  /**
   * Each agent has its own settings, so these give the longest wait and the weakest enforcement.
   */
  private void nodes(List<Node> nodes, Topology topology) {
    boolean cgroups =
        !nodes.isEmpty()
            && nodes.stream()
                .allMatch(node -> node.getEnforcement() == Enforcement.ENFORCEMENT_CGROUP);
    boolean bound =
        !nodes.isEmpty()
            && nodes.stream()
                .noneMatch(node -> node.getEnforcement() == Enforcement.ENFORCEMENT_SAMPLED);
    values.put("ProctrackType", cgroups ? "proctrack/cgroup" : "proctrack/linuxproc");
    values.put("JobAcctGatherType", cgroups ? "jobacct_gather/cgroup" : "jobacct_gather/linux");
    values.put("TaskPlugin", cgroups ? "task/cgroup" : bound ? "task/affinity" : "task/none");
    nodes.stream()
        .filter(Node::hasSystem)
        .mapToLong(node -> node.getSystem().getKillGrace().getSeconds())
        .max()
        .ifPresent(seconds -> values.put("KillWait", seconds + " sec"));
    values.put(
        "GresTypes",
        Stream.concat(
                Stream.of(GenericResources.GPU),
                nodes.stream()
                    .flatMap(node -> node.getGenericResourcesMap().keySet().stream())
                    .map(GenericResources::name)
                    .sorted())
            .distinct()
            .collect(Collectors.joining(",")));
    values.put(
        "TopologyPlugin",
        "topology/"
            + (topology.hasTree()
                ? "tree"
                : topology.hasBlocks() ? "block" : topology.hasGrid() ? "3d_torus" : "none"));
  }
}
