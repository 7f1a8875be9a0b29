package dev.allot.nodes.drivers.kubernetes;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.allot.api.internal.v1.RunId;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The Kubernetes namespace in which jobs run. It names their objects, and makes the API calls on
 * them.
 */
final class JobNamespace {
  static final String CONTAINER = "job";

  /** The init container that brings the supervisor. */
  static final String INSTALLER = "allot";

  /** The headless Service that gives pods their names. */
  static final String SUBDOMAIN = "allot-jobs";

  static final String JOB = "allot.dev/job";
  static final String ATTEMPT = "allot.dev/attempt";
  static final String RANK = "allot.dev/rank";

  /** On a pod: the node that it is meant for. */
  static final String NODE = "allot.dev/node";

  /** On a pod of several: when all had started, and their scripts were let go. */
  static final String GO = "allot.dev/go";

  /**
   * On a run's secret: its first node, that its pods were all made, and why they are being ended.
   */
  static final String HEAD = "allot.dev/head";

  static final String MADE = "allot.dev/made";
  static final String VERDICT = "allot.dev/verdict";

  /** On a run's secret: when it started, and the last time that it was known to run. */
  static final String STARTED = "allot.dev/started";

  static final String ALIVE = "allot.dev/alive";

  /** On the secret of a supervised run: the hash of its agents' token. */
  static final String AGENT_TOKEN = "allot.dev/agent-token";

  /** On the secret of a run that stands for a Job or a JobSet: which that is. */
  static final String WORKLOAD = "allot.dev/workload";

  private static final int CALLS_AT_ONCE = 32;
  private static final long PAGE = 100;

  private final KubernetesClient client;
  private final String namespace;
  private final BooleanSupplier leading;
  private final Semaphore room = new Semaphore(CALLS_AT_ONCE, true);

  JobNamespace(KubernetesClient client, KubernetesSettings settings, BooleanSupplier leading) {
    this.client = client;
    this.namespace = requireNonNull(settings.namespace());
    this.leading = leading;
  }

  static String name(RunId run) {
    return "allot-" + run.getJob() + "-" + run.getAttempt();
  }

  static String name(RunId run, int rank) {
    return name(run) + "-" + rank;
  }

  static Map<String, String> labels(RunId run) {
    return Map.of(
        "app.kubernetes.io/managed-by",
        "allot",
        JOB,
        Long.toString(run.getJob()),
        ATTEMPT,
        Integer.toString(run.getAttempt()));
  }

  static Optional<RunId> runOf(HasMetadata object) {
    Map<String, String> labels = object.getMetadata().getLabels();
    Long job = Longs.tryParse(labels.getOrDefault(JOB, ""));
    Integer attempt = Ints.tryParse(labels.getOrDefault(ATTEMPT, ""));
    return job == null || attempt == null
        ? Optional.empty()
        : Optional.of(RunId.newBuilder().setJob(job).setAttempt(attempt).build());
  }

  /** For objects in other namespaces. */
  KubernetesClient client() {
    return client;
  }

  Informable<Pod> allPods() {
    return client.pods().inNamespace(namespace).withLabel(JOB);
  }

  InputStream log(String pod, boolean follow) {
    ContainerResource container =
        client.pods().inNamespace(namespace).withName(pod).inContainer(CONTAINER);
    return follow ? container.watchLog().getOutput() : container.getLogInputStream();
  }

  List<Pod> podsOf(RunId run) {
    return call(
        () -> client.pods().inNamespace(namespace).withLabels(labels(run)).list().getItems());
  }

  void forEachRecord(Consumer<Secret> action) {
    String next = null;
    do {
      SecretList page =
          client
              .secrets()
              .inNamespace(namespace)
              .withLabel(JOB)
              .list(new ListOptionsBuilder().withLimit(PAGE).withContinue(next).build());
      page.getItems().forEach(action);
      next = page.getMetadata().getContinue();
    } while (next != null && !next.isEmpty());
  }

  Optional<PodTemplate> template(String name) {
    return call(
        () ->
            Optional.ofNullable(
                client.resources(PodTemplate.class).inNamespace(namespace).withName(name).get()));
  }

  /** The API server knows no epochs, so this is asked just before a run is made. */
  void requireLead() {
    if (!call(leading::getAsBoolean)) {
      throw new IllegalStateException("Another node service leads");
    }
  }

  /** Returns the object that is there, if one is. */
  <T extends HasMetadata> T create(T object) {
    return call(
        () -> {
          try {
            return client.resource(object).inNamespace(namespace).create();
          } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
              throw e;
            }
            return client.resource(object).inNamespace(namespace).require();
          }
        });
  }

  void note(RunId run, String key, String value) {
    annotate(new Secret(), name(run), key, value);
  }

  void letGo(String pod, Instant time) {
    annotate(new Pod(), pod, GO, time.toString());
  }

  /** A pod past its deadline gets TERM and KILL like a deleted one, and keeps its log. */
  void expire(String pod) {
    patch(new Pod(), pod, Map.of("spec", Map.of("activeDeadlineSeconds", 1)));
  }

  void delete(Class<? extends HasMetadata> type, String name) {
    call(() -> client.resources(type).inNamespace(namespace).withName(name).delete());
  }

  <T> T call(Supplier<T> request) {
    room.acquireUninterruptibly();
    try {
      return request.get();
    } finally {
      room.release();
    }
  }

  private void annotate(HasMetadata blank, String name, String key, String value) {
    patch(blank, name, Map.of("metadata", Map.of("annotations", Map.of(key, value))));
  }

  /** Given only a name, the client would read the object first. */
  private void patch(HasMetadata blank, String name, Map<String, ?> change) {
    blank.setMetadata(new ObjectMetaBuilder().withNamespace(namespace).withName(name).build());
    try {
      call(
          () ->
              client
                  .resource(blank)
                  .patch(
                      PatchContext.of(PatchType.JSON_MERGE),
                      client.getKubernetesSerialization().asJson(change)));
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        throw e;
      }
    }
  }
}
