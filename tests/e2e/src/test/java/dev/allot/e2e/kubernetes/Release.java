package dev.allot.e2e.kubernetes;

import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.NodeState;
import dev.allot.e2e.MpiTest;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Images;
import dev.allot.e2e.rig.Product;
import dev.allot.postgres.EmbeddedPostgres;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.SuiteCleanup;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HTTPGetAction;
import io.fabric8.kubernetes.api.model.Pod;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The chart, installed in a restricted namespace, with one pod of each Deployment running from its
 * image exactly as its spec says. Its nodes are either k1 to k8 of the stand-in, under the switches
 * odd and even, or the {@link Guests}.
 */
final class Release implements AutoCloseable {
  static final String VALUES =
      "--set nodeSelector.nowhere=ever --set 'nodes.settings.allot\\.kubernetes\\.pull-timeout=1s'"
          + Stream.of("scheduler", "nodes", "accounting")
              .map(
                  part ->
                      " --set '%s.env[0].name=ALLOT_JAVA_OPTIONS,%<s.env[0].value=-XX:TieredStopAtLevel=1'"
                          .formatted(part))
              .collect(Collectors.joining());
  private static final String ON_GUESTS =
      """
      {workloads: {team: {account: lab}},
       jobs: {partition: {image: "localhost/box:1", podTemplate: shared, defaultMemoryPerCpuMib: 128}},
       nodes: {settings: {allot.kubernetes.agent-image: "localhost/allot-agent:0.1.0"}}}
      """;
  private static Release shared;
  private static boolean tried;

  final ApiServer server;

  /** Null with guests. */
  final Kubelet kubelet;

  /** The options of helm that it was installed with. */
  final String values;

  Client admin;
  Path authority;
  private final Map<String, Child> running = new HashMap<>();
  private final Closer parts = Closer.create();
  private ManagedChannel channel;

  private Release(boolean withGuests) throws IOException, GeneralSecurityException {
    server = new ApiServer(Scratch.folder("kubernetes"), withGuests);
    kubelet = withGuests ? null : new Kubelet(server);
    values =
        VALUES
            + (withGuests
                ? " -f " + Files.writeString(server.folder.resolve("values.yaml"), ON_GUESTS)
                : " --set jobs.partition.scriptOn=every_pod");
  }

  static Release shared() {
    return shared(false);
  }

  /** A JVM has only one of the two. */
  static Release onGuests() {
    return shared(true);
  }

  private static synchronized Release shared(boolean withGuests) {
    if (!tried) {
      tried = true;
      try {
        Release release = new Release(withGuests);
        SuiteCleanup.closeAtExit(release);
        shared = release;
        release.install();
      } catch (IOException | GeneralSecurityException | SQLException e) {
        throw new IllegalStateException(e);
      }
    }
    assertThat(shared != null && shared.admin != null).as("The release was started").isTrue();
    return shared;
  }

  private void install() throws IOException, SQLException {
    if (kubelet == null) {
      Files.writeString(server.folder.resolve("sum.c"), MpiTest.PROGRAM);
      Guests.start(server, List.of("agent"));
    }
    server.shell(
        "kubectl create namespace team; kubectl create namespace allot; kubectl label namespace allot pod-security.kubernetes.io/enforce=restricted; helm install allot $CHART "
            + values);
    server.apply(
        "{apiVersion: allot.dev/v1, kind: Account, metadata: {name: lab}, spec: {members: [admin, bob, team]}}");
    if (kubelet == null) {
      serveGuests();
    } else {
      for (int node = 1; node <= 8; node++) {
        kubelet.addNode("k" + node, node % 2 == 0 ? "even" : "odd", node == 8 ? 2 : 0);
      }
      server.apply(
          "{apiVersion: allot.dev/v1, kind: Partition, metadata: {name: eight}, spec: {nodes: 'k[1-8]', containers: {image: shell, scriptOn: every_pod}}}");
    }
    Files.writeString(
        server.folder.resolve("hosts"),
        "127.0.0.1 localhost "
            + server.client.services().list().getItems().stream()
                .map(service -> service.getMetadata().getName())
                .map(name -> name + " " + name + ".allot.svc")
                .collect(Collectors.joining(" "))
            + "\n");
    startDatabase();
    for (String part : List.of("accounting", "nodes", "scheduler", "controller")) {
      start(part);
    }
    PodSetting scheduler = PodSetting.of(server, pod("scheduler"));
    Child token =
        run(
            scheduler,
            container("scheduler"),
            List.of("allot-scheduler", "create-token", "/etc/allot/keys", "admin"),
            List.of());
    assertThat(token.awaitExit()).as(token.output()).isZero();
    authority = scheduler.folder().resolve("tls/ca.crt");
    channel =
        Grpc.newChannelBuilder(
                "localhost:7820",
                TlsChannelCredentials.newBuilder().trustManager(authority.toFile()).build())
            .build();
    for (String part : List.of("accounting", "nodes", "scheduler", "controller")) {
      awaitReady(part);
    }
    server.shell("kubectl wait --for=condition=Ready --timeout=100s allot --all");
    Client client =
        new Client("https://127.0.0.1:6820", channel, token.output().strip(), authority);
    if (kubelet == null) {
      Guests.awaitReady(server);
    }
    await()
        .until(
            () ->
                client
                        .nodes()
                        .listNodes(ListNodesRequest.getDefaultInstance())
                        .getNodesList()
                        .stream()
                        .filter(node -> node.getState() == NodeState.NODE_STATE_IDLE)
                        .count()
                    == (kubelet == null ? 2 : 8));
    admin = client;
  }

  /**
   * Leads the Services to the processes here, and gives jobs the guests' shared folder as /shared.
   */
  private void serveGuests() throws IOException {
    for (String part : List.of("scheduler", "nodes", "controller")) {
      server.apply(
          """
          {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: [{addresses: [%s], conditions: {ready: true}}],
           metadata: {name: %s, labels: {kubernetes.io/service-name: allot-%<s}}, ports: [%s]}
          """
              .formatted(
                  Guests.HOST,
                  part,
                  server
                      .client
                      .services()
                      .withName("allot-" + part)
                      .require()
                      .getSpec()
                      .getPorts()
                      .stream()
                      .map(port -> "{name: %s, port: %d}".formatted(port.getName(), port.getPort()))
                      .collect(Collectors.joining(", "))));
    }
    server.shell("mkdir -m 777 data/shared");
    // Only kube-scheduler binds a claim of this class.
    server.apply(
        """
        {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: late}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
        ---
        {apiVersion: v1, kind: PersistentVolume, metadata: {name: shared}, spec: {storageClassName: late, capacity: {storage: 1Gi},
          accessModes: [ReadWriteMany], hostPath: {path: /data/shared}}}
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: shared, namespace: allot-jobs}, spec: {storageClassName: late,
          accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}
        ---
        {apiVersion: v1, kind: PodTemplate, metadata: {name: shared, namespace: allot-jobs}, template: {spec: {
          volumes: [{name: shared, persistentVolumeClaim: {claimName: shared}}],
          containers: [{name: job, image: "any:1", volumeMounts: [{name: shared, mountPath: /shared}]}]}}}
        ---
        {apiVersion: allot.dev/v1, kind: Partition, metadata: {name: bare}, spec: {nodes: ALL, defaultMemoryPerCpuMib: 64,
          containers: {image: "localhost/box:1", podTemplate: shared, scriptOn: every_pod}}}
        """);
  }

  /** The official image cannot be pulled here, so the embedded server gets its pod's variables. */
  private void startDatabase() throws IOException, SQLException {
    EmbeddedPostgres postgres =
        new EmbeddedPostgres(Product.HOME.resolve("postgres"), Scratch.folder("postgres"), 5432);
    postgres.start();
    parts.register(postgres::close);
    Map<String, String> variables =
        new PodSetting(server, pod("postgres"), server.folder).environment(container("postgres"));
    try (Connection connection = postgres.database().connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + variables.get("POSTGRES_DB"));
      statement.execute(
          (postgres.database().user().equals(variables.get("POSTGRES_USER")) ? "ALTER" : "CREATE")
              + " ROLE %s SUPERUSER LOGIN PASSWORD '%s'"
                  .formatted(variables.get("POSTGRES_USER"), variables.get("POSTGRES_PASSWORD")));
    }
  }

  List<Pod> pods(String part) {
    return server.client.pods().withLabel("app.kubernetes.io/component", part).list().getItems();
  }

  Pod pod(String part) {
    return await().until(() -> pods(part), found -> !found.isEmpty()).getFirst();
  }

  void start(String part) throws IOException {
    running.put(part, run(pod(part), List.of()));
  }

  void kill(String part) {
    running.remove(part).kill();
  }

  String log(String part) throws IOException {
    return running.get(part).output();
  }

  /** Runs a pod's init containers, and starts its container. */
  Child run(Pod pod, List<String> moreArguments) throws IOException {
    PodSetting setting = PodSetting.of(server, pod);
    for (Container init : pod.getSpec().getInitContainers()) {
      Child child = run(setting, init, init.getCommand(), init.getArgs());
      assertThat(child.awaitExit()).as(child.output()).isZero();
    }
    Container container = pod.getSpec().getContainers().getFirst();
    return run(
        setting,
        container,
        container.getCommand(),
        Stream.concat(container.getArgs().stream(), moreArguments.stream()).toList());
  }

  /** Asks the pod's own readiness and liveness probes. */
  void awaitReady(String part) {
    Container container = container(part);
    for (HTTPGetAction probe :
        List.of(
            container.getReadinessProbe().getHttpGet(),
            container.getLivenessProbe().getHttpGet())) {
      int port =
          container.getPorts().stream()
              .filter(one -> one.getName().equals(probe.getPort().getStrVal()))
              .findFirst()
              .orElseThrow()
              .getContainerPort();
      await()
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThat(
                          new Client("http://127.0.0.1:" + port, null, "")
                              .http("GET", probe.getPath(), "")
                              .statusCode())
                      .as(log(part))
                      .isEqualTo(200));
    }
    channel.resetConnectBackoff();
  }

  /** Runs Allot's commands as the administrator. They must succeed. */
  String shell(String commands) throws IOException {
    return server.shell(
        "export PATH=%s/bin:$PATH ALLOT_URL=%s ALLOT_TOKEN=%s ALLOT_CA_FILE=%s; %s"
            .formatted(Product.HOME, admin.url(), admin.token(), authority, commands));
  }

  String submit(String options, String body) {
    return admin.submit(Client.script(server.folder, "#SBATCH -p eight " + options + "\n" + body));
  }

  /** The pods that a job has had. */
  List<Pod> podsOf(String job) {
    return kubelet.seen.stream()
        .filter(pod -> job.equals(pod.getMetadata().getLabels().get("allot.dev/job")))
        .toList();
  }

  void awaitNothingLeft() {
    await()
        .until(
            () ->
                server.client.pods().inNamespace(Kubelet.NAMESPACE).list().getItems().isEmpty()
                    && server
                        .client
                        .secrets()
                        .inNamespace(Kubelet.NAMESPACE)
                        .list()
                        .getItems()
                        .isEmpty());
  }

  private Container container(String part) {
    return pod(part).getSpec().getContainers().getFirst();
  }

  private Child run(
      PodSetting setting, Container container, List<String> command, List<String> arguments)
      throws IOException {
    Map<String, String> environment = setting.environment(container);
    Map<String, Path> mounts = new HashMap<>(setting.mounts(container));
    mounts.put("/etc/hosts", server.folder.resolve("hosts"));
    UnaryOperator<List<String>> expand =
        words -> words.stream().map(word -> PodSetting.expand(word, environment)).toList();
    return new Child(
        server.folder,
        Map.of(),
        Images.command(
            container.getImage().replaceAll("^allot-|:.*", ""),
            environment,
            mounts,
            expand.apply(command),
            expand.apply(arguments)));
  }

  @Override
  public void close() throws IOException {
    Optional.ofNullable(channel).ifPresent(ManagedChannel::shutdownNow);
    running.values().forEach(Child::kill);
    Optional.ofNullable(kubelet).ifPresent(Kubelet::close);
    server.close();
    parts.close();
  }
}
