package dev.allot.nodes.drivers.kubernetes;

import com.google.common.base.Splitter;
import dev.allot.kubernetes.Changes;
import dev.allot.kubernetes.Workload;
import dev.allot.kubernetes.WorkloadKind;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches one Job or JobSet and its pods, from when each is first asked for, and makes the calls on
 * them.
 */
final class WorkloadWatch {
  private final JobNamespace space;
  private final Optional<WorkloadKind> kind;
  private final String namespace;
  private final String name;
  private final Runnable wake;
  private @Nullable SharedIndexInformer<GenericKubernetesResource> object;
  private @Nullable SharedIndexInformer<Pod> pods;

  WorkloadWatch(JobNamespace space, String reference, Runnable wake) {
    List<String> parts = Splitter.on('/').splitToList(reference);
    this.space = space;
    this.wake = wake;
    kind = WorkloadKind.named(parts.get(0));
    namespace = parts.get(1);
    name = parts.get(2);
  }

  Optional<Workload> workload() {
    if (kind.isEmpty()) {
      return Optional.empty();
    }
    if (object == null) {
      // An informer hides the status of a refusal.
      space.call(
          () -> kind.get().in(space.client(), namespace).withField("metadata.name", name).list());
      object = resource().inform(new Changes<>(wake));
    }
    return object.getStore().list().stream().findFirst().map(Workload::new);
  }

  /** Those with this value of the label {@link Workload#PODS}, which is the same in every call. */
  List<Pod> pods(String label) {
    if (pods == null) {
      pods =
          space
              .client()
              .pods()
              .inNamespace(namespace)
              .withLabel(Workload.PODS, label)
              .inform(new Changes<>(wake));
    }
    return pods.getStore().list();
  }

  void patch(Map<String, ?> change) {
    space.call(
        () ->
            resource()
                .patch(
                    PatchContext.of(PatchType.JSON_MERGE),
                    space.client().getKubernetesSerialization().asJson(change)));
  }

  /** It fails if the pod has changed since it was read. */
  void replace(Pod pod) {
    space.call(() -> space.client().resource(pod).update());
  }

  void delete(Pod pod) {
    space.call(() -> space.client().resource(pod).delete());
  }

  void close() {
    Stream.of(object, pods).filter(Objects::nonNull).forEach(SharedIndexInformer::close);
  }

  private Resource<GenericKubernetesResource> resource() {
    return kind.orElseThrow().in(space.client(), namespace).withName(name);
  }
}
