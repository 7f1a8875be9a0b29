package dev.allot.mapping.policy;

import dev.allot.api.v1.Pods;
import dev.allot.engine.model.policy.Billing;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.resources.Resources;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a partition. */
final class PartitionMessages {
  private static final double MAX_PRICE = 1e9;
  private static final int MIB_PER_GIB = 1024;

  private PartitionMessages() {}

  static Partition read(
      dev.allot.api.v1.Partition given, HostListBudget hosts, Set<String> qos, GroupBook groups) {
    String name = Names.name("partition.name", given.getName());
    long defaultSeconds = Times.seconds("partition.defaultTime", given.getDefaultTime());
    long maxSeconds = Times.seconds("partition.maxTime", given.getMaxTime());
    if (maxSeconds > 0 && defaultSeconds > maxSeconds) {
      throw ApiErrors.invalid(
          "partition.defaultTime", "is longer than maxTime. Change one of them.");
    }
    Ranges.within("partition.maxNodes", given.getMaxNodes(), Integer.MAX_VALUE);
    return new Partition(
        name,
        hosts.of("partition.nodes", given.getNodes()),
        given.getIsDefault(),
        defaultSeconds,
        maxSeconds,
        Ranges.within(
            "partition.defaultMemoryPerCpuMib",
            given.getDefaultMemoryPerCpuMib(),
            Ranges.MAX_AMOUNT),
        given.getMaxNodes(),
        PolicyFields.access("partition.access", given.getAccess(), groups),
        Set.copyOf(
            PolicyFields.existing("partition.allowedQos", given.getAllowedQosList(), "QOS", qos)),
        PolicyFields.rank("partition.rank", given.getRank()),
        given.getPaused(),
        given.hasBilling() ? billing(given.getBilling()) : null,
        given.hasContainers() ? containers(given) : null,
        sharing(given),
        manager(given),
        sizing(given),
        given.getQos().isEmpty()
            ? ""
            : PolicyFields.existing("partition.qos", List.of(given.getQos()), "QOS", qos)
                .getFirst(),
        Set.copyOf(
            PolicyFields.existing("partition.deniedQos", given.getDeniedQosList(), "QOS", qos)),
        given.getRequiresReservation(),
        given.getClosed());
  }

  private static Sizing sizing(dev.allot.api.v1.Partition given) {
    Sizing sizing =
        new Sizing(
            count("minNodes", given.getMinNodes()),
            mib("defaultMemoryPerNodeMib", given.getDefaultMemoryPerNodeMib()),
            mib("defaultMemoryPerGpuMib", given.getDefaultMemoryPerGpuMib()),
            count("defaultCpusPerGpu", given.getDefaultCpusPerGpu()),
            mib("maxMemoryPerNodeMib", given.getMaxMemoryPerNodeMib()),
            mib("maxMemoryPerCpuMib", given.getMaxMemoryPerCpuMib()),
            count("maxCpusPerNode", given.getMaxCpusPerNode()),
            count("jobsPerCpu", given.getJobsPerCpu()));
    refuseIf(
        given.getMaxNodes() > 0 && sizing.minNodes() > given.getMaxNodes(),
        "minNodes",
        "is above maxNodes");
    refuseIf(
        sizing.defaultMemoryPerNodeMib() > 0 && given.getDefaultMemoryPerCpuMib() > 0,
        "defaultMemoryPerNodeMib",
        "cannot go with defaultMemoryPerCpuMib");
    refuseIf(
        sizing.maxMemoryPerNodeMib() > 0
            && sizing.defaultMemoryPerNodeMib() > sizing.maxMemoryPerNodeMib(),
        "defaultMemoryPerNodeMib",
        "is above maxMemoryPerNodeMib");
    refuseIf(
        sizing.oversubscribes() && sharing(given).mode() != Sharing.Mode.COMPACT_SHARE,
        "jobsPerCpu",
        "goes only with the placement compact_share");
    refuseIf(
        sizing.maxCpusPerNode() > 0 && sharing(given).mode() == Sharing.Mode.COMPACT_EXCLUSIVE,
        "maxCpusPerNode",
        "cannot go with the placement compact_exclusive");
    return sizing;
  }

  private static int count(String field, int value) {
    return (int) Ranges.within("partition." + field, value, 1_000_000);
  }

  private static long mib(String field, long value) {
    return Ranges.within("partition." + field, value, Ranges.MAX_AMOUNT);
  }

  private static void refuseIf(boolean wrong, String field, String fault) {
    if (wrong) {
      throw ApiErrors.invalid("partition." + field, fault + ". Change one of them.");
    }
  }

  private static Partition.Containers containers(dev.allot.api.v1.Partition given) {

    return new Partition.Containers(
        Names.image("partition.containers.image", given.getContainers().getImage()),
        given.getContainers().getPodTemplate().isEmpty()
            ? ""
            : Names.name(
                "partition.containers.podTemplate", given.getContainers().getPodTemplate()),
        given.getContainers().getScriptOn() == Pods.PODS_FIRST_POD);
  }

  private static String manager(dev.allot.api.v1.Partition given) {
    if (given.getManager().isEmpty()) {
      return "";
    }
    if (given.hasContainers()) {
      throw ApiErrors.invalid("partition.manager", "cannot go with containers. Leave one out.");
    }
    return Names.name("partition.manager", given.getManager());
  }

  private static Sharing sharing(dev.allot.api.v1.Partition given) {
    Sharing.Mode mode =
        switch (given.getPlacement()) {
          case PLACEMENT_UNSPECIFIED, PLACEMENT_COMPACT_SHARE -> Sharing.Mode.COMPACT_SHARE;
          case PLACEMENT_COMPACT_EXCLUSIVE -> Sharing.Mode.COMPACT_EXCLUSIVE;
          case PLACEMENT_SPREAD_N_SHARE -> Sharing.Mode.SPREAD_N_SHARE;
          case UNRECOGNIZED ->
              throw ApiErrors.invalid(
                  "partition.placement",
                  "is unknown. Use compact_share, compact_exclusive or spread_n_share.");
        };

    // Another manager decides by itself what memory its jobs get. A CPU's share of memory would
    // keep others off that CPU.
    boolean booksMemory =
        !given.getUnstatedMemoryUnlimited()
            && given.getManager().isEmpty()
            && given.getJobsPerCpu() <= 1;
    if (given.getTolerance() == 0) {
      return new Sharing(mode, Sharing.DEFAULT_TOLERANCE, booksMemory);
    }
    if (mode != Sharing.Mode.SPREAD_N_SHARE) {
      throw ApiErrors.invalid(
          "partition.tolerance",
          "has no effect without the placement spread_n_share. Set that, or leave it out.");
    }
    return new Sharing(
        mode, Ranges.real("partition.tolerance", given.getTolerance(), 0.5, 1), booksMemory);
  }

  private static Billing billing(dev.allot.api.v1.Billing given) {
    String prefix = "partition.billing.";
    Map<String, Double> weights = new HashMap<>();
    weights.put(Resources.CPU, Ranges.real(prefix + "cpu", given.getCpu(), 0, MAX_PRICE));
    weights.put(
        Resources.MEMORY,
        Ranges.real(prefix + "memoryGib", given.getMemoryGib(), 0, MAX_PRICE) / MIB_PER_GIB);
    weights.put(Resources.GPU, Ranges.real(prefix + "gpu", given.getGpu(), 0, MAX_PRICE));
    prices(prefix + "gpuTypes", given.getGpuTypesMap())
        .forEach((type, price) -> weights.put(Resources.gpu(type), price));
    Map<String, Double> licences = prices(prefix + "licences", given.getLicencesMap());
    return new Billing(Map.copyOf(weights), licences, given.getLargest());
  }

  private static Map<String, Double> prices(String field, Map<String, Double> given) {
    Ranges.atMost(field, given.size(), PolicyFields.MAX_ITEMS);
    given.forEach(
        (name, price) -> Ranges.real(field + "." + Names.name(field, name), price, 0, MAX_PRICE));
    return Map.copyOf(given);
  }
}
