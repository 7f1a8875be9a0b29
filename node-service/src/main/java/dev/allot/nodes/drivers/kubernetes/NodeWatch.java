package dev.allot.nodes.drivers.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.allot.kubernetes.PodResources;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Watches the Kubernetes nodes, and the pods that others run on them, and says which nodes have
 * changed.
 */
final class NodeWatch {
  private record Tenant(String node, PodResources amounts) {}

  /** The facts are null for a node that does not exist. */
  record Change(
      String name,
      @Nullable NodeFacts facts,
      boolean selected,
      PodResources others,
      Map<String, PodSpec> templates) {}

  private final KubernetesSettings settings;
  private final Map<String, NodeFacts> nodes = new HashMap<>();
  private final Set<String> selected = new HashSet<>();
  private final Map<String, Tenant> tenants = new HashMap<>();
  private final Map<String, PodResources> taken = new HashMap<>();

  /** By name, with the empty one for pods that have no template. */
  private Map<String, PodSpec> templates = Map.of("", new PodSpec());

  private final Set<String> changed = new LinkedHashSet<>();

  private final Predicate<Pod> isOfAWorkload;

  NodeWatch(KubernetesSettings settings, Predicate<Pod> isOfAWorkload) {
    this.isOfAWorkload = isOfAWorkload;
    this.settings = settings;
  }

  /** Unselected nodes are watched too, because a node that loses a label still runs its jobs. */
  List<KubernetesDriver.Opening> openings(KubernetesClient client, Informers informers) {
    return List.of(
        () ->
            informers.open(
                client
                    .resources(PodTemplate.class)
                    .inNamespace(requireNonNull(settings.namespace())),
                PodTemplate.class,
                template -> shape(name(template), template.getTemplate().getSpec()),
                template -> shape(name(template), null)),
        () ->
            informers.open(
                client.nodes(),
                Node.class,
                node -> set(name(node), NodeFacts.of(node, settings)),
                node -> set(name(node), null)),
        () ->
            informers.open(
                settings.nodeSelector().isEmpty()
                    ? client.nodes()
                    : client.nodes().withLabelSelector(settings.nodeSelector()),
                Node.class,
                node ->
                    select(name(node), !settings.nodeSelector().isEmpty() || !isControlPlane(node)),
                node -> select(name(node), false)),
        () ->
            informers.open(
                client
                    .pods()
                    .inAnyNamespace()
                    .withoutField("status.phase", "Succeeded")
                    .withoutField("status.phase", "Failed"),
                Pod.class,
                pod -> house(pod, tenant(pod)),
                pod -> house(pod, null)));
  }

  /** Has a node looked at again. */
  synchronized void touch(String name) {
    changed.add(name);
    notifyAll();
  }

  synchronized List<Change> awaitChanges() throws InterruptedException {
    while (changed.isEmpty()) {
      wait();
    }
    List<Change> changes =
        changed.stream()
            .map(
                name ->
                    new Change(
                        name,
                        nodes.get(name),
                        selected.contains(name),
                        taken.getOrDefault(name, PodResources.NONE),
                        templates))
            .toList();
    changed.clear();
    return changes;
  }

  private synchronized void set(String name, @Nullable NodeFacts facts) {
    if (!Objects.equals(facts, facts == null ? nodes.remove(name) : nodes.put(name, facts))) {
      touch(name);
    }
  }

  private synchronized void shape(String name, @Nullable PodSpec spec) {
    Map<String, PodSpec> next = new HashMap<>(templates);
    next.compute(name, (_, _) -> spec);
    templates = Map.copyOf(next);
    nodes.keySet().forEach(this::touch);
  }

  /** A cluster of one node, as kind's and minikube's, does not taint it. */
  private static boolean isControlPlane(Node node) {
    return node.getSpec().getTaints().stream()
        .anyMatch(
            taint -> taint.getKey().matches("node-role\\.kubernetes\\.io/(control-plane|master)"));
  }

  private synchronized void select(String name, boolean chosen) {
    if (chosen ? selected.add(name) : selected.remove(name)) {
      touch(name);
    }
  }

  private synchronized void house(Pod pod, @Nullable Tenant tenant) {
    String key = pod.getMetadata().getNamespace() + "/" + name(pod);
    Tenant before = tenant == null ? tenants.remove(key) : tenants.put(key, tenant);
    if (!Objects.equals(before, tenant)) {
      Optional.ofNullable(before)
          .ifPresent(left -> count(left.node(), PodResources.NONE.minus(left.amounts())));
      Optional.ofNullable(tenant).ifPresent(come -> count(come.node(), come.amounts()));
    }
  }

  private void count(String node, PodResources more) {
    taken.merge(node, more, PodResources::plus);
    taken.remove(node, PodResources.NONE);
    touch(node);
  }

  /**
   * Of a job's pod, only what the template adds is not booked already, and of a workload's nothing.
   */
  private @Nullable Tenant tenant(Pod pod) {
    if (isOfAWorkload.test(pod)) {
      return null;
    }
    boolean ours =
        pod.getMetadata().getNamespace().equals(settings.namespace())
            && JobNamespace.runOf(pod).isPresent();
    PodResources amounts =
        PodResources.requested(
                pod.getSpec(),
                container ->
                    !(ours
                        && Set.of(JobNamespace.CONTAINER, JobNamespace.INSTALLER)
                            .contains(container.getName())),
                settings.gpuResource())
            .plus(ours ? PodResources.NONE : PodResources.ONE_POD);
    return pod.getSpec().getNodeName() == null || amounts.equals(PodResources.NONE)
        ? null
        : new Tenant(pod.getSpec().getNodeName(), amounts);
  }

  private static String name(HasMetadata object) {
    return object.getMetadata().getName();
  }
}
