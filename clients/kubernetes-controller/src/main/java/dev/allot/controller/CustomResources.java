package dev.allot.controller;

import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.YamlReader;
import dev.allot.kubernetes.Changes;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches the custom resources of one namespace, and sets their status and finalizers. */
public final class CustomResources {
  /** In the order of applying: each may name those before it. */
  public static final List<SettingKind> KINDS =
      List.of(
          SettingKind.QOS,
          SettingKind.PARTITION,
          SettingKind.RESERVATION,
          SettingKind.ACCOUNT,
          SettingKind.AWARD,
          SettingKind.USER);

  private static final String FINALIZER = "allot.dev/setting";

  private final KubernetesClient client;
  private final String namespace;
  private final List<SharedIndexInformer<GenericKubernetesResource>> informers = new ArrayList<>();

  CustomResources(KubernetesClient client, String namespace) {
    this.client = client;
    this.namespace = namespace;
  }

  public static String plural(SettingKind kind) {
    return kind.word().toLowerCase(Locale.ROOT) + (kind == SettingKind.QOS ? "es" : "s");
  }

  void watch(Runnable changed) {
    for (SettingKind kind : KINDS) {
      informers.add(of(kind).inform(new Changes<>(changed)));
    }
  }

  boolean areWatched() {
    return informers.stream().allMatch(SharedIndexInformer::isWatching);
  }

  List<GenericKubernetesResource> all() {
    return informers.stream().flatMap(informer -> informer.getStore().list().stream()).toList();
  }

  /** How a claim refers to the resource. */
  String source(GenericKubernetesResource resource) {
    return sourcePrefix()
        + plural(SettingKind.named(resource.getKind()))
        + "/"
        + resource.getMetadata().getName();
  }

  String sourcePrefix() {
    return "the custom resource " + namespace + "/";
  }

  /** The document that allot apply would read. */
  String text(GenericKubernetesResource resource) {
    return client
        .getKubernetesSerialization()
        .asJson(
            Map.of(
                "apiVersion",
                YamlReader.API_VERSION,
                "kind",
                resource.getKind(),
                "metadata",
                Map.of("name", resource.getMetadata().getName()),
                "spec",
                resource.getAdditionalProperties().getOrDefault("spec", Map.of())));
  }

  /**
   * Whether its setting outlives it. Helm's own do, as it removes the controller along with them.
   */
  static boolean keepsSetting(GenericKubernetesResource resource) {
    return resource.getMetadata().getLabels().containsKey("allot.dev/keep-setting");
  }

  static boolean isHeld(GenericKubernetesResource resource) {
    return resource.getMetadata().getFinalizers().contains(FINALIZER);
  }

  /** Another resource of its kind that is in force as the default, if it wants to be that too. */
  Optional<String> rivalDefault(GenericKubernetesResource resource) {
    return !isDefault(resource)
        ? Optional.empty()
        : all().stream()
            .filter(
                other ->
                    other.getKind().equals(resource.getKind())
                        && !source(other).equals(source(resource))
                        && isDefault(other)
                        && "True".equals(condition(other).get("status")))
            .map(this::source)
            .findFirst();
  }

  private static boolean isDefault(GenericKubernetesResource resource) {
    return Objects.equals(resource.get("spec", "isDefault"), true);
  }

  private static Map<?, ?> condition(GenericKubernetesResource resource) {
    return resource.get("status", "conditions") instanceof List<?> list
            && !list.isEmpty()
            && list.getFirst() instanceof Map<?, ?> first
        ? first
        : Map.of();
  }

  void hold(GenericKubernetesResource resource, boolean held) {
    List<String> finalizers = new ArrayList<>(resource.getMetadata().getFinalizers());
    boolean wanted = held && !keepsSetting(resource);
    if (finalizers.remove(FINALIZER) != wanted) {
      if (wanted) {
        finalizers.add(FINALIZER);
      }
      patch(
          resource,
          null,
          Map.of(
              "metadata",
              Map.of(
                  "finalizers",
                  finalizers,
                  "resourceVersion",
                  resource.getMetadata().getResourceVersion())));
    }
  }

  void setStatus(GenericKubernetesResource resource, boolean ready, String reason, String message) {
    Map<?, ?> before = condition(resource);
    String status = ready ? "True" : "False";
    Long generation = resource.getMetadata().getGeneration();
    if (reason.equals(before.get("reason"))
        && message.equals(before.get("message"))
        && generation.toString().equals(String.valueOf(before.get("observedGeneration")))) {
      return;
    }
    String since =
        status.equals(before.get("status"))
            ? String.valueOf(before.get("lastTransitionTime"))
            : Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    patch(
        resource,
        "status",
        Map.of(
            "status",
            Map.of(
                "observedGeneration",
                generation,
                "conditions",
                List.of(
                    Map.of(
                        "type",
                        "Ready",
                        "status",
                        status,
                        "reason",
                        reason,
                        "message",
                        message,
                        "observedGeneration",
                        generation,
                        "lastTransitionTime",
                        since)))));
  }

  private void patch(
      GenericKubernetesResource resource, @Nullable String part, Map<String, ?> change) {
    of(SettingKind.named(resource.getKind()))
        .withName(resource.getMetadata().getName())
        .subresource(part)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            client.getKubernetesSerialization().asJson(change));
  }

  private NonNamespaceOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      of(SettingKind kind) {
    return client
        .genericKubernetesResources(
            new ResourceDefinitionContext.Builder()
                .withGroup("allot.dev")
                .withVersion("v1")
                .withKind(kind.word())
                .withPlural(plural(kind))
                .withNamespaced(true)
                .build())
        .inNamespace(namespace);
  }
}
