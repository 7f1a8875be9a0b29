package dev.allot.mapping.policy;

import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import java.util.Base64;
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
    return read(given, new GroupBook(given.getGroupsMap()));
  }

  /**
   * The groups of the directory that its access lists and rules name. It throws as {@link #read}
   * does.
   */
  public static Set<String> groupsNamed(StoredPolicy given) {
    GroupBook groups = new GroupBook(Map.of());
    read(given, groups);
    return groups.names();
  }

  private static Policy read(StoredPolicy given, GroupBook groups) {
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
    List<Qos> qos = stored.getQosList().stream().map(one -> QosMessages.read(one, groups)).toList();
    Set<String> qosNames = qos.stream().map(Qos::name).collect(Collectors.toSet());
    QosMessages.checkPreempts(qos);
    List<Partition> partitions =
        stored.getPartitionsList().stream()
            .map(one -> PartitionMessages.read(one, hosts, qosNames, groups))
            .toList();
    Set<String> partitionNames =
        partitions.stream().map(Partition::name).collect(Collectors.toSet());
    dev.allot.api.v1.Policy settings = stored.getPolicy();
    Resources licences = licences(settings.getLicencesMap());
    return new Policy(
        stored.getVersion(),
        Base64.getEncoder().encodeToString(stored.toByteArray()),
        partitions,
        qos,
        defaultQos(stored),
        stored.getReservationsList().stream()
            .map(
                one ->
                    ReservationMessages.within(
                        licences, ReservationMessages.read(one, hosts, groups)))
            .toList(),
        licences,
        new RuleMessages(partitionNames, qosNames, groups).read(settings.getRulesList()),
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

  private static Resources licences(Map<String, Long> counts) {
    String field = "policy.licences";
    Ranges.atMost(field, counts.size(), PolicyFields.MAX_ITEMS);
    counts.forEach(
        (name, count) ->
            Ranges.within(field + "." + Names.name(field, name), count, Ranges.MAX_AMOUNT));
    return ResourceMessages.resources(counts);
  }
}
