package dev.allot.controller;

import dev.allot.kubernetes.Workload;
import dev.allot.kubernetes.WorkloadKind;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a job's state on its Job or JobSet, where kubectl describe shows it. */
record WorkloadMarks(KubernetesClient client) {
  static final String LIKELY_START = "allot.dev/likely-start";
  private static final String STATE = "allot.dev/state";
  private static final String REASON = "allot.dev/reason";

  /** What Allot writes, and a copy of the object must not bring along. */
  static final Set<String> ANNOTATIONS =
      Set.of(STATE, REASON, LIKELY_START, Workload.JOB, Workload.RUN);

  private static final String FINALIZER = "allot.dev/job";
  private static final int MAX_EVENT = 1000;

  static boolean isHeld(Workload workload) {
    return workload.object().getMetadata().getFinalizers().contains(FINALIZER);
  }

  /** While it is held, it is not gone before its job has been cancelled. Returns it as changed. */
  Workload hold(Workload workload, boolean held) {
    if (isHeld(workload) == held) {
      return workload;
    }
    return new Workload(
        resource(workload)
            .edit(
                object -> {
                  object.removeFinalizer(FINALIZER);
                  if (held) {
                    object.addFinalizer(FINALIZER);
                  }
                  return object;
                }));
  }

  /** A new state or reason is also an event. An empty value removes its annotation. */
  Workload show(
      Workload workload, String state, String reason, String sentence, Map<String, String> more) {
    String brief = reason.isEmpty() ? state : state + " (" + reason + ")";
    Map<String, @Nullable String> changed = new HashMap<>();
    Stream.concat(
            Map.of(STATE, brief, REASON, sentence).entrySet().stream(), more.entrySet().stream())
        .filter(one -> !one.getValue().equals(workload.annotation(one.getKey())))
        .forEach(
            one -> changed.put(one.getKey(), one.getValue().isEmpty() ? null : one.getValue()));
    if (changed.isEmpty()) {
      return workload;
    }
    GenericKubernetesResource object =
        resource(workload)
            .patch(
                PatchContext.of(PatchType.JSON_MERGE),
                client
                    .getKubernetesSerialization()
                    .asJson(Map.of("metadata", Map.of("annotations", changed))));
    if (changed.containsKey(STATE)) {
      String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
      ObjectMeta about = object.getMetadata();
      client
          .v1()
          .events()
          .resource(
              new EventBuilder()
                  .withNewMetadata()
                  .withNamespace(about.getNamespace())
                  .withGenerateName(about.getName() + ".")
                  .endMetadata()
                  .withNewInvolvedObject()
                  .withApiVersion(object.getApiVersion())
                  .withKind(object.getKind())
                  .withNamespace(about.getNamespace())
                  .withName(about.getName())
                  .withUid(about.getUid())
                  .endInvolvedObject()
                  .withType(state.matches("PENDING|RUNNING|COMPLET.*") ? "Normal" : "Warning")
                  .withReason(state)
                  .withMessage(sentence.substring(0, Math.min(sentence.length(), MAX_EVENT)))
                  .withNewSource("allot", null)
                  .withFirstTimestamp(now)
                  .withLastTimestamp(now)
                  .withCount(1)
                  .build())
          .create();
    }
    return new Workload(object);
  }

  private Resource<GenericKubernetesResource> resource(Workload workload) {
    ObjectMeta about = workload.object().getMetadata();
    return WorkloadKind.named(workload.object().getKind())
        .orElseThrow()
        .in(client, about.getNamespace())
        .withName(about.getName());
  }
}
