package dev.allot.simulator.site;

import dev.allot.client.apply.LocalSettings;
import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.SiteDocuments;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.simulator.workload.JobDetails;
import dev.allot.simulator.workload.LoggedJob;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fits a log's jobs to a site, by leaving out the details of which its settings know nothing. */
final class SiteJobs {
  private final LocalSettings settings;
  private final Policy policy;
  private final boolean hasOwnPartitions;

  /** The partitions with a node whose memory is not declared. */
  private final Set<String> withoutMemory;

  SiteJobs(LocalSettings settings, Policy policy, List<Node> nodes) {
    this.settings = settings;
    this.policy = policy;
    this.hasOwnPartitions =
        policy.partitions().stream()
            .anyMatch(one -> !one.name().equals(SiteDocuments.FIRST_PARTITION));
    List<Node> bare =
        nodes.stream().filter(node -> node.capacity().get(Resources.MEMORY) == 0).toList();
    this.withoutMemory =
        policy.partitions().stream()
            .filter(
                one -> bare.stream().anyMatch(node -> one.contains(node.name(), node.backend())))
            .map(Partition::name)
            .collect(Collectors.toSet());
  }

  LoggedJob fit(LoggedJob job) {
    JobDetails logged = job.details();
    List<String> partitions = hasOwnPartitions ? logged.partitions() : List.of();
    Optional<Partition> first =
        partitions.isEmpty()
            ? policy.partitions().stream().filter(Partition::isDefault).findFirst()
            : policy.partition(partitions.getFirst());
    Resources licences = Resources.NONE;
    for (String name : logged.licences().names()) {
      if (policy.licences().get(name) > 0) {
        licences = licences.plus(name, logged.licences().get(name));
      }
    }
    return job.with(
        logged.hasPartitionLimit() ? longest(job, first) : job.limit(),
        account(job.accountName()),
        new JobDetails(
            logged.userName(),
            partitions,
            logged.qos().isEmpty() ? first.map(this::qosFor).orElse("") : logged.qos(),
            policy.reservation(logged.reservation()).isPresent() ? logged.reservation() : "",
            logged.nodes(),
            first.filter(one -> withoutMemory.contains(one.name())).isPresent()
                ? Request.Memory.UNSTATED
                : logged.memory(),
            logged.gpus(),
            licences,
            logged.hasPartitionLimit(),
            ""));
  }

  /** A job ran in the log, so if that names no QOS, it had one that its partition takes. */
  private String qosFor(Partition partition) {
    return partition.allowedQos().contains(policy.defaultQos())
        ? ""
        : partition.allowedQos().stream().min(Comparator.naturalOrder()).orElse("");
  }

  private long longest(LoggedJob job, Optional<Partition> partition) {
    return Stream.of(
            partition.map(Partition::maxSeconds),
            policy.qos(job.details().qos()).map(Qos::maxSeconds))
        .flatMap(Optional::stream)
        .filter(seconds -> seconds > 0)
        .min(Comparator.naturalOrder())
        .orElse(job.limit());
  }

  /** The log's account 7 was read as g7, and the site may know it by its own name. */
  private String account(String name) {
    return name.matches("g\\d+")
            && !settings.has(SettingKind.ACCOUNT, name)
            && settings.has(SettingKind.ACCOUNT, name.substring(1))
        ? name.substring(1)
        : name;
  }
}
