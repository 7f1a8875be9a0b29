package dev.allot.e2e.kubernetes;

import static dev.allot.testing.Waiting.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/**
 * Stands in for the kubelets of all nodes. It runs a job's container as a process whose exit kills
 * all that it started, and serves its log, except for the images "missing", "hungry" and "idle",
 * for which it only reports a state.
 */
final class Kubelet implements AutoCloseable {
  static final String NAMESPACE = "allot-jobs";
  private static final int PORT = 10_250;
  private static final int GRACE_SECONDS = 30;
  private static final int SIGTERM = 15;

  private record Running(Process process, Path folder) {}

  /** Every pod as it was when it was bound. */
  final Queue<Pod> seen = new ConcurrentLinkedQueue<>();

  /** The nodes whose kubelets take up no pod for now. */
  final Set<String> stalled = ConcurrentHashMap.newKeySet();

  private final ApiServer server;
  private final Map<String, Running> running = new ConcurrentHashMap<>();
  private final Set<String> taken = ConcurrentHashMap.newKeySet();
  private final List<ExecutorService> lanes =
      Stream.generate(Executors::newSingleThreadExecutor).limit(4).toList();
  private final HttpsServer logs =
      HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), PORT), 0);

  Kubelet(ApiServer server) throws IOException {
    this.server = server;
    PemSslStoreDetails pair =
        PemSslStoreDetails.forCertificate("file:" + server.certificate())
            .withPrivateKey("file:" + server.folder.resolve("certs/apiserver.key"));
    logs.setHttpsConfigurator(
        new HttpsConfigurator(SslBundle.of(new PemSslStoreBundle(pair, null)).createSslContext()));
    logs.createContext("/containerLogs/", this::sendLog);
    logs.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    logs.start();
    server
        .client
        .pods()
        .inNamespace(NAMESPACE)
        .inform(
            new ResourceEventHandler<>() {
              @Override
              public void onAdd(Pod pod) {
                later(pod, () -> look(pod));
              }

              @Override
              public void onUpdate(Pod before, Pod pod) {
                later(pod, () -> look(pod));
              }

              @Override
              public void onDelete(Pod pod, boolean missed) {
                later(pod, () -> kill(pod));
              }
            });
  }

  /** A ready node of 4 CPUs and 16 GiB. k7 has room for only two pods. */
  void addNode(String name, String leaf, int gpus) {
    server
        .client
        .resource(
            new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels("allot.dev/switch", leaf)
                .addToLabels("nvidia.com/gpu.product", "A100")
                .endMetadata()
                .withNewStatus()
                .withAllocatable(
                    Map.of(
                        "pods",
                        new Quantity(name.equals("k7") ? "2" : "110"),
                        "cpu",
                        new Quantity("4"),
                        "memory",
                        new Quantity("16Gi"),
                        "nvidia.com/gpu",
                        new Quantity("" + gpus)))
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .addNewAddress("127.0.0.1", "InternalIP")
                .withNewDaemonEndpoints()
                .withNewKubeletEndpoint(PORT)
                .endDaemonEndpoints()
                .endStatus()
                .build())
        .create();
  }

  void resume(String node) {
    stalled.remove(node);
    server
        .client
        .pods()
        .inNamespace(NAMESPACE)
        .list()
        .getItems()
        .forEach(pod -> later(pod, () -> look(pod)));
  }

  private interface Work {
    void run() throws IOException;
  }

  private void later(Pod pod, Work work) {
    lanes
        .get(Math.floorMod(pod.getMetadata().getName().hashCode(), lanes.size()))
        .execute(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  private void look(Pod pod) throws IOException {
    String name = pod.getMetadata().getName();
    if (pod.getSpec().getNodeName() == null) {
      return;
    }
    if (taken.add(name + " seen")) {
      seen.add(pod);
    }
    if (pod.getMetadata().getDeletionTimestamp() != null) {
      kill(pod);
      afterExit(pod, () -> server.client.resource(pod).withGracePeriod(0).delete());
    } else if (pod.getSpec().getActiveDeadlineSeconds() != null) {
      if (taken.add(name + " ended")) {
        kill(pod);
        afterExit(
            pod,
            () ->
                report(
                    pod,
                    "'phase': 'Failed', 'reason': 'DeadlineExceeded'",
                    terminated(pod.getStatus().getStartTime(), 143, "Error")));
      }
    } else if (!stalled.contains(pod.getSpec().getNodeName()) && taken.add(name)) {
      start(pod);
    }
    String go = pod.getMetadata().getAnnotations().get("allot.dev/go");
    if (go != null && running.containsKey(name)) {
      Files.writeString(running.get(name).folder().resolve("gate/go"), go);
    }
  }

  private void start(Pod pod) throws IOException {
    String now = Instant.now().toString();
    String runs = "'running': {'startedAt': '" + now + "'}";
    Container container = pod.getSpec().getContainers().getFirst();
    switch (container.getImage()) {
      case "missing" ->
          report(
              pod,
              "'phase': 'Pending'",
              "'waiting': {'reason': 'ImagePullBackOff', 'message': 'not found'}");
      case "hungry" -> report(pod, "'phase': 'Failed'", terminated(now, 137, "OOMKilled"));
      case "idle" -> report(pod, "'phase': 'Running', 'startTime': '" + now + "'", runs);
      default -> {
        PodSetting setting = PodSetting.of(server, pod);
        for (Map.Entry<String, Path> mount : setting.mounts(container).entrySet()) {
          Files.move(
              mount.getValue(), setting.folder().resolve(Path.of(mount.getKey()).getFileName()));
        }
        ProcessBuilder builder =
            new ProcessBuilder(
                Stream.concat(
                        Stream.of(
                            "unshare",
                            "--mount",
                            "--pid",
                            "--fork",
                            "--kill-child",
                            "--mount-proc"),
                        container.getCommand().stream()
                            .map(word -> word.replaceFirst("^/allot", setting.folder().toString())))
                    .toList());
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().putAll(setting.environment(container));
        builder
            .environment()
            .put(
                "HOME",
                setting
                    .folder()
                    .resolve(Path.of(builder.environment().get("HOME")).getFileName())
                    .toString());
        Process process =
            builder
                .directory(setting.folder().toFile())
                .redirectErrorStream(true)
                .redirectOutput(setting.folder().resolve("log").toFile())
                .start();
        running.put(pod.getMetadata().getName(), new Running(process, setting.folder()));
        report(pod, "'phase': 'Running', 'startTime': '" + now + "'", runs);
        var _ =
            process
                .onExit()
                .thenRun(
                    () ->
                        later(
                            pod,
                            () -> {
                              if (taken.add(pod.getMetadata().getName() + " ended")) {
                                // The last phase follows the container's end, and only it tells of
                                // pressure on the node.
                                report(
                                    pod,
                                    "'phase': 'Running'",
                                    terminated(now, process.exitValue(), "Error"));
                                String last =
                                    container.getImage().equals("pressed")
                                        ? "'Failed', 'reason': 'Evicted'"
                                        : process.exitValue() == 0 ? "'Succeeded'" : "'Failed'";
                                if (pod.getSpec().getContainers().size() == 1) {
                                  report(
                                      pod,
                                      "'phase': " + last,
                                      terminated(now, process.exitValue(), "Error"));
                                } else {
                                  taken.remove(pod.getMetadata().getName() + " ended");
                                }
                              }
                            }));
      }
    }
  }

  private static String terminated(String started, int status, String reason) {
    return "'terminated': {'exitCode': %d, 'reason': '%s', 'startedAt': '%s', 'finishedAt': '%s'}"
        .formatted(status, reason, started, Instant.now());
  }

  private void report(Pod pod, String phase, String state) {
    server.patch(
        pod,
        "status",
        "{'status': {%s, 'podIP': '192.0.2.1', 'containerStatuses': [{'name': 'job', 'state': {%s}}]}}"
            .formatted(phase, state));
  }

  private void afterExit(Pod pod, Work work) throws IOException {
    Running one = running.get(pod.getMetadata().getName());
    if (one == null) {
      work.run();
    } else {
      var _ = one.process().onExit().thenRun(() -> later(pod, work));
    }
  }

  private void kill(Pod pod) {
    taken.add(pod.getMetadata().getName() + " ended");
    Running one = running.get(pod.getMetadata().getName());
    if (one == null) {
      return;
    }
    Optional<ProcessHandle> first = one.process().children().findAny();
    if (first.isPresent() && catchesTerm(first.get())) {
      first.get().destroy();
      CompletableFuture.delayedExecutor(GRACE_SECONDS, TimeUnit.SECONDS)
          .execute(one.process()::destroyForcibly);
    } else {
      one.process().destroyForcibly();
    }
  }

  /** Here it is process 1, which ignores a TERM that it does not catch. In a pod it would die. */
  private static boolean catchesTerm(ProcessHandle process) {
    try {
      String caught =
          Files.readString(Path.of("/proc/" + process.pid() + "/status"))
              .replaceFirst("(?s).*SigCgt:\\s*(\\w+).*", "$1");
      return new BigInteger(caught, 16).testBit(SIGTERM - 1);
    } catch (IOException _) {
      return false;
    }
  }

  private void sendLog(HttpExchange exchange) throws IOException {
    Running one = running.get(exchange.getRequestURI().getPath().split("/", -1)[3]);
    exchange.sendResponseHeaders(200, one == null ? -1 : 0);
    try (exchange;
        InputStream log =
            one == null
                ? InputStream.nullInputStream()
                : Files.newInputStream(one.folder().resolve("log"))) {
      boolean follow = String.valueOf(exchange.getRequestURI().getQuery()).contains("follow=true");
      while (one != null) {
        boolean more = follow && one.process().isAlive();
        log.transferTo(exchange.getResponseBody());
        exchange.getResponseBody().flush();
        if (!more) {
          break;
        }
        await().until(() -> log.available() > 0 || !one.process().isAlive());
      }
    }
  }

  @Override
  public void close() {
    logs.stop(0);
    lanes.forEach(ExecutorService::shutdownNow);
    running.values().forEach(one -> one.process().destroyForcibly());
  }
}
