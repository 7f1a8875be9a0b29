package dev.allot.controller;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.client.ClientException;
import dev.allot.kubernetes.NodeFit;
import dev.allot.kubernetes.PodResources;
import dev.allot.kubernetes.Workload;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.TimeSpans;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Turns a Job or a JobSet into a submission, with one task for each pod that runs at once.
 *
 * @param namespaces those whose workloads Allot takes, by name
 */
record WorkloadRequests(Map<String, Payer> namespaces, String gpuResource) {
  private static final String SCRIPT =
      "#!/bin/sh\n# The pods of a Kubernetes object run in place of this script.\nexit 1\n";
  private static final long MAX_PODS = 100_000;
  private static final long MAX_GRACE_SECONDS = 300;

  /** The account that a namespace is charged to, and the member of it who owns its jobs. */
  record Payer(String account, String user) {}

  Payer payer(String namespace) {
    Payer payer = namespaces.get(namespace);
    if (payer == null) {
      throw new ClientException(
          "The namespace %s has no account in Allot. Ask an administrator to add it to the chart's workloads, or remove the label %s."
              .formatted(namespace, Workload.PARTITION));
    }
    return payer;
  }

  /** Throws a {@link ClientException} for a workload that can never be a job. */
  SubmitJobRequest.Builder of(Workload workload, String namespace) {
    SubmitJobRequest.Builder request =
        SubmitJobRequest.newBuilder()
            .setScript(SCRIPT)
            .setWorkDir("/")
            .setPartition(
                workload.object().getMetadata().getLabels().getOrDefault(Workload.PARTITION, ""))
            .setAccount(payer(namespace).account())
            .setResources(resources(workload));
    if (workload.object().get("spec", "activeDeadlineSeconds") instanceof Number seconds) {
      request.setTimeLimit(Durations.fromSeconds(seconds.longValue()));
    }
    option(
        workload,
        "time",
        text -> request.setTimeLimit(TimeSpans.message(TimeSpans.parseLimit(text))));
    option(workload, "qos", request::setQos);
    option(workload, "reservation", request::setReservation);
    option(
        workload,
        "switches",
        text -> request.getResourcesBuilder().setSwitches(Counts.parse(text, 1)));
    return request;
  }

  /** The nodes that the selector, affinity or tolerations of some of its pods rule out. */
  static Stream<String> unfit(Workload workload, List<NodeFit> nodes) {
    List<Workload.PodSet> sets = workload.podSets();
    return nodes.stream()
        .filter(node -> !sets.stream().allMatch(set -> node.takes(set.template().getSpec())))
        .map(NodeFit::name);
  }

  private ResourceRequest resources(Workload workload) {
    List<Workload.PodSet> sets =
        workload.podSets().stream().filter(set -> set.count() > 0).toList();
    long pods = sets.stream().mapToLong(set -> Math.min(set.count(), MAX_PODS + 1)).sum();
    if (pods < 1 || pods > MAX_PODS) {
      throw new ClientException(
          "It must run from 1 to 100,000 pods at once. Change its parallelism.");
    }
    if (sets.stream()
        .anyMatch(set -> !Objects.toString(set.template().getSpec().getNodeName(), "").isEmpty())) {
      throw new ClientException(
          "Allot chooses the nodes of its pods. Replace nodeName with a nodeSelector.");
    }
    if (sets.stream()
        .anyMatch(
            set ->
                Objects.requireNonNullElse(
                        set.template().getSpec().getTerminationGracePeriodSeconds(), 0L)
                    > MAX_GRACE_SECONDS)) {
      throw new ClientException(
          "Its pods would keep their nodes too long after they are stopped. Give a terminationGracePeriodSeconds of at most 300.");
    }
    List<PodResources> shapes =
        sets.stream()
            .map(set -> PodResources.requested(set.template().getSpec(), _ -> true, gpuResource))
            .toList();
    if (shapes.stream().map(PodResources::gpus).distinct().count() > 1) {
      throw new ClientException(
          "Its pods ask for different numbers of GPUs, and Allot books the same for each. Make the pods without GPUs a Job of their own.");
    }
    PodResources largest = shapes.stream().reduce(PodResources.NONE, PodResources::max);
    int cpus = Math.clamp(Math.ceilDiv(largest.milliCpus(), 1000), 1, Integer.MAX_VALUE);
    ResourceRequest.Builder request =
        ResourceRequest.newBuilder().setTasks((int) pods).setCpusPerTask(cpus);
    if (sets.stream().anyMatch(set -> needsOwnNode(set.template().getSpec()))) {
      request.setTasksPerNode(1);
    }
    if (largest.bytes() > 0) {
      request.setMemoryPerCpuMib(Math.ceilDiv(largest.bytes(), (long) cpus << 20));
    }
    if (largest.gpus() > 0) {
      request
          .getGpusBuilder()
          .setCount(Math.clamp(largest.gpus(), 0, Integer.MAX_VALUE))
          .setPer(GpuScope.GPU_SCOPE_TASK);
    }
    return request.build();
  }

  private static boolean needsOwnNode(PodSpec pod) {
    return Objects.equals(pod.getHostNetwork(), true)
        || pod.getContainers().stream()
            .flatMap(one -> one.getPorts().stream())
            .anyMatch(port -> port.getHostPort() != null)
        || Optional.ofNullable(pod.getAffinity())
            .map(Affinity::getPodAntiAffinity)
            .filter(rule -> !rule.getRequiredDuringSchedulingIgnoredDuringExecution().isEmpty())
            .isPresent();
  }

  private static void option(Workload workload, String name, Consumer<String> use) {
    String text = workload.annotation("allot.dev/" + name).strip();
    try {
      if (!text.isEmpty()) {
        use.accept(text);
      }
    } catch (SyntaxException e) {
      throw new ClientException(
          "The annotation allot.dev/" + name + " is wrong: " + e.getMessage());
    }
  }
}
