package dev.allot.nodes.drivers.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Enforcement;
import dev.allot.api.v1.MemorySystem;
import dev.allot.kubernetes.NodeFit;
import dev.allot.kubernetes.PodResources;
import dev.allot.nodes.spi.ExternalUse;
import dev.allot.nodes.spi.Machine;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * The parts of a Kubernetes node that the driver needs.
 *
 * @param place its value of each topology label, or empty
 * @param closed why it takes no new work, or empty
 */
record NodeFacts(
    PodResources allocatable,
    String gpuType,
    List<String> place,
    boolean ready,
    String closed,
    NodeFit fit) {
  private static final int MAX_GPUS = 1024;

  static NodeFacts of(Node node, KubernetesSettings settings) {
    Map<String, String> labels = node.getMetadata().getLabels();
    return new NodeFacts(
        PodResources.of(node.getStatus().getAllocatable(), settings.gpuResource()),
        labels.getOrDefault(settings.gpuTypeLabel(), "").toLowerCase(Locale.ROOT),
        settings.topologyLabels().stream().map(label -> labels.getOrDefault(label, "")).toList(),
        node.getStatus().getConditions().stream()
            .anyMatch(one -> one.getType().equals("Ready") && one.getStatus().equals("True")),
        closed(node),
        NodeFit.of(node));
  }

  Machine machine(String name) {
    // The record of which runs were started is the API server's, whatever becomes of the node.
    return new Machine(
        name,
        KubernetesSource.BACKEND,
        KubernetesSource.BACKEND.id(),
        "",
        allocatable.wholeCpus(),
        allocatable.wholeMib(),
        Collections.nCopies(Math.clamp(allocatable.gpus(), 0, MAX_GPUS), gpuType),
        Enforcement.ENFORCEMENT_CGROUP,
        Machine.Layout.UNKNOWN,
        MemorySystem.getDefaultInstance());
  }

  /** The templates are by name. */
  ExternalUse outside(
      PodResources others, boolean selected, boolean shunned, Map<String, PodSpec> templates) {
    List<String> unfit =
        templates.keySet().stream()
            .filter(name -> !fit.takes(requireNonNull(templates.get(name))))
            .sorted()
            .toList();
    PodResources left = allocatable.minus(others);
    String why = closed;
    if (!selected) {
      why = "It no longer matches the node selector";
    } else if (unfit.size() == templates.size()) {
      why =
          "Tainted in Kubernetes with %s, which no pod template tolerates"
              .formatted(fit.evicting().getFirst().getKey());
    } else if (shunned) {
      why = "Kubernetes has just turned a pod away from it";
    } else if (left.pods() <= 0) {
      why = "It has no room for more pods";
    }
    return new ExternalUse(
        allocatable.wholeCpus() - left.wholeCpus(),
        allocatable.wholeMib() - left.wholeMib(),
        (int) others.gpus(),
        Math.max(0, left.pods()),
        why,
        unfit);
  }

  /** Taints of the site's own, as on GPU nodes, are left to the selector and the pod template. */
  private static String closed(Node node) {
    if (Objects.equals(node.getSpec().getUnschedulable(), true)) {
      return "Cordoned in Kubernetes";
    }
    return node.getSpec().getTaints().stream()
        .filter(taint -> !taint.getEffect().equals("PreferNoSchedule"))
        .filter(NodeFit::isTemporary)
        .map(Taint::getKey)
        .findFirst()
        .map(key -> "Tainted in Kubernetes with " + key)
        .orElse("");
  }
}
