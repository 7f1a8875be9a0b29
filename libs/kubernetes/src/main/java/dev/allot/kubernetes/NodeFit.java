package dev.allot.kubernetes;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirementBuilder;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.NodeSelectorTermBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What Kubernetes compares with a pod's selector, affinity and tolerations.
 *
 * @param evicting the site's own taints with the effect NoExecute
 */
public record NodeFit(String name, Map<String, String> labels, List<Taint> evicting) {
  public static NodeFit of(Node node) {
    return new NodeFit(
        node.getMetadata().getName(),
        node.getMetadata().getLabels(),
        node.getSpec().getTaints().stream()
            .filter(taint -> taint.getEffect().equals("NoExecute") && !isTemporary(taint))
            .toList());
  }

  /** Whether Kubernetes or an autoscaler has set it, for a node that is out of service. */
  public static boolean isTemporary(Taint taint) {
    return taint
        .getKey()
        .matches(
            "node\\.(cloudprovider\\.)?kubernetes\\.io/.*|ToBeDeletedByClusterAutoscaler|karpenter\\.sh/(disrupted|unregistered)");
  }

  /** Whether the pod may run here, once it has been {@link #pin}ned. */
  public boolean takes(PodSpec pod) {
    return labels.entrySet().containsAll(pod.getNodeSelector().entrySet())
        && evicting.stream()
            .allMatch(taint -> pod.getTolerations().stream().anyMatch(one -> tolerates(one, taint)))
        && terms(pod).stream()
            .anyMatch(
                term ->
                    meets(term.getMatchExpressions(), labels)
                        && meets(term.getMatchFields(), Map.of("metadata.name", name)));
  }

  /**
   * Leaves kube-scheduler one node to choose, so that it still binds the pod's volumes and device
   * claims. The site's NoSchedule taints do not keep it off, so that they can give nodes to Allot.
   */
  public static PodSpec pin(PodSpec pod, String node) {
    NodeSelectorRequirement named =
        new NodeSelectorRequirementBuilder()
            .withKey("metadata.name")
            .withOperator("In")
            .withValues(node)
            .build();
    return new PodSpecBuilder(pod)
        .editOrNewAffinity()
        .editOrNewNodeAffinity()
        .withNewRequiredDuringSchedulingIgnoredDuringExecution()
        .withNodeSelectorTerms(
            terms(pod).stream()
                .map(term -> new NodeSelectorTermBuilder(term).addToMatchFields(named).build())
                .toList())
        .endRequiredDuringSchedulingIgnoredDuringExecution()
        .endNodeAffinity()
        .endAffinity()
        .addNewToleration()
        .withOperator("Exists")
        .withEffect("NoSchedule")
        .endToleration()
        .build();
  }

  private static List<NodeSelectorTerm> terms(PodSpec pod) {
    return Optional.ofNullable(pod.getAffinity())
        .map(Affinity::getNodeAffinity)
        .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
        .map(NodeSelector::getNodeSelectorTerms)
        .filter(terms -> !terms.isEmpty())
        .orElse(List.of(new NodeSelectorTerm()));
  }

  /** One that lasts only for some seconds would have the pod evicted. */
  private static boolean tolerates(Toleration toleration, Taint taint) {
    String key = Objects.toString(toleration.getKey(), "");
    return toleration.getTolerationSeconds() == null
        && Set.of("", taint.getEffect()).contains(Objects.toString(toleration.getEffect(), ""))
        && (key.isEmpty() || key.equals(taint.getKey()))
        && ("Exists".equals(toleration.getOperator())
            || Objects.toString(toleration.getValue(), "")
                .equals(Objects.toString(taint.getValue(), "")));
  }

  private static boolean meets(List<NodeSelectorRequirement> all, Map<String, String> values) {
    return all.stream()
        .allMatch(
            one -> {
              String value = values.get(one.getKey());
              return switch (one.getOperator()) {
                case "In" -> value != null && one.getValues().contains(value);
                case "NotIn" -> value == null || !one.getValues().contains(value);
                case "Exists" -> value != null;
                case "DoesNotExist" -> value == null;
                default ->
                    value != null
                        && value.matches("-?\\d{1,18}")
                        && one.getValues().stream()
                            .anyMatch(
                                bound ->
                                    bound.matches("-?\\d{1,18}")
                                        && Long.signum(
                                                Long.parseLong(value) - Long.parseLong(bound))
                                            == (one.getOperator().equals("Gt") ? 1 : -1));
              };
            });
  }
}
