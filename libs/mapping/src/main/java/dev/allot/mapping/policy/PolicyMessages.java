package dev.allot.mapping.policy;

import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.engine.model.policy.Billing;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Converts the stored policy to the engine's, and refuses one that is not valid. The engine's
 * policy carries the stored form with it, so nothing is ever converted back.
 */
public final class PolicyMessages {
  /** Under gRPC's default limit on a message, so that any list fits into one answer. */
  private static final int MAX_BYTES = 3 << 20;

  private static final double MAX_PRICE = 1e9;
  private static final int MIB_PER_GIB = 1024;

  /** The policy of a cluster that has never changed it. */
  public static final StoredPolicy FIRST =
      StoredPolicy.newBuilder()
          .addPartitions(
              dev.allot.api.v1.Partition.newBuilder()
                  .setName("batch")
                  .setNodes("ALL")
                  .setIsDefault(true))
          .addQos(dev.allot.api.v1.Qos.newBuilder().setName("normal").setIsDefault(true))
          .build();

  private PolicyMessages() {}

  public static StoredPolicy stored(Policy policy) {
    return StoredMessages.parse(StoredPolicy.parser(), Base64.getDecoder().decode(policy.source()));
  }

  /** Throws the API's error, naming the field as a request would. */
  public static Policy read(StoredPolicy given) {
    StoredPolicy stored = PriorityMessages.withoutRetired(given);
    if (stored.getSerializedSize() > MAX_BYTES) {
      throw ApiErrors.invalid(
          "",
          "The partitions, QOS, reservations and policy would be over 3 MiB together. Shorten their lists.");
    }
    Ranges.atMost("partition", stored.getPartitionsCount(), PolicyFields.MAX_ITEMS);
    Ranges.atMost("qos", stored.getQosCount(), PolicyFields.MAX_ITEMS);
    Ranges.atMost("reservation", stored.getReservationsCount(), PolicyFields.MAX_ITEMS);
    HostListBudget hosts = new HostListBudget();
    List<Qos> qos = stored.getQosList().stream().map(QosMessages::read).toList();
    Set<String> qosNames = qos.stream().map(Qos::name).collect(Collectors.toSet());
    QosMessages.checkPreempts(qos);
    List<Partition> partitions =
        stored.getPartitionsList().stream().map(one -> partition(one, hosts, qosNames)).toList();
    Set<String> partitionNames =
        partitions.stream().map(Partition::name).collect(Collectors.toSet());
    dev.allot.api.v1.Policy settings = stored.getPolicy();
    return new Policy(
        stored.getVersion(),
        Base64.getEncoder().encodeToString(stored.toByteArray()),
        partitions,
        qos,
        defaultQos(stored),
        stored.getReservationsList().stream()
            .map(one -> ReservationMessages.read(one, hosts))
            .toList(),
        licences(settings.getLicencesMap()),
        new RuleMessages(partitionNames, qosNames).read(settings.getRulesList()),
        PriorityMessages.read(settings.getWeights()),
        PriorityMessages.read(settings.getBackfill()),
        settings.getPaused(),
        settings.getHideOthersJobs());
  }

  private static String defaultQos(StoredPolicy stored) {
    List<dev.allot.api.v1.Qos> defaults =
        stored.getQosList().stream().filter(dev.allot.api.v1.Qos::getIsDefault).toList();
    if (defaults.size() != 1) {
      throw ApiErrors.invalid(
          "qos.isDefault", "exactly one QOS must be the default. Make another the default first.");
    }
    return defaults.getFirst().getName();
  }

  private static Partition partition(
      dev.allot.api.v1.Partition given, HostListBudget hosts, Set<String> qos) {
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
        PolicyFields.access("partition.access", given.getAccess()),
        Set.copyOf(
            PolicyFields.existing("partition.allowedQos", given.getAllowedQosList(), "QOS", qos)),
        PolicyFields.rank("partition.rank", given.getRank()),
        given.getPaused(),
        given.hasBilling() ? billing(given.getBilling()) : null,
        given.hasContainers() ? containers(given) : null,
        sharing(given),
        manager(given));
  }

  private static Partition.Containers containers(dev.allot.api.v1.Partition given) {

    return new Partition.Containers(
        Names.image("partition.containers.image", given.getContainers().getImage()),
        given.getContainers().getPodTemplate().isEmpty()
            ? ""
            : Names.name(
                "partition.containers.podTemplate", given.getContainers().getPodTemplate()));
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

    // Another manager decides by itself what memory its jobs get.
    boolean booksMemory = !given.getUnstatedMemoryUnlimited() && given.getManager().isEmpty();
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

  private static Resources licences(Map<String, Long> counts) {
    String field = "policy.licences";
    Ranges.atMost(field, counts.size(), PolicyFields.MAX_ITEMS);
    counts.forEach(
        (name, count) ->
            Ranges.within(field + "." + Names.name(field, name), count, Ranges.MAX_AMOUNT));
    return ResourceMessages.resources(counts);
  }
}
