package dev.allot.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.protobuf.util.Durations;
import dev.allot.api.v1.BatchSubmitJobsRequest;
import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.ImportServiceGrpc;
import dev.allot.api.v1.JobServiceGrpc;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.platform.auth.BearerToken;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Keys;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.postgres.Database;
import dev.allot.postgres.EmbeddedPostgres;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.databind.json.JsonMapper;

/** Runs PostgreSQL and the three services as separate processes, with default settings. */
public final class AllotCluster implements ClusterUnderTest {
  private static final int HTTP_PORT = 6820;
  private static final int METRICS_PORT = 6830;
  private static final int GRPC_PORT = 7820;
  private static final int NODES_PORT = 6821;
  private static final int USERS_PER_ACCOUNT = 20;
  private static final int BATCH = 1000;

  private final Harness harness;
  private final String heap;
  private final List<String> schedulerSettings;
  private final List<String> shared;
  private final Map<String, List<ProcessHandle>> parts = new LinkedHashMap<>();
  private final Map<String, Process> schedulers = new HashMap<>();
  private final ManagedChannel channel;
  private final String admin;
  private final Database database;
  private List<String> users;

  public AllotCluster(Harness harness) throws IOException, InterruptedException {
    this(harness, "4g", List.of());
  }

  /** With this much heap for each service, and more settings for the scheduler. */
  public AllotCluster(Harness harness, String heap, List<String> schedulerSettings)
      throws IOException, InterruptedException {
    this.harness = harness;
    this.heap = heap;
    this.schedulerSettings = schedulerSettings;
    EmbeddedPostgres postgres =
        new EmbeddedPostgres(
            harness.home().resolve("postgres"), harness.folder().resolve("postgres"), 5432);
    postgres.start();
    database = postgres.database();
    shared =
        Stream.concat(
                postgres.database().arguments().stream(),
                Stream.of("--allot.auth.keys=keys", "--logging.level.root=warn"))
            .toList();
    admin =
        harness
            .run(
                Map.of(),
                java("scheduler", List.of(), List.of("create-keys", "keys")).toArray(String[]::new))
            .strip();
    users = List.of(admin);
    parts.put("accounting", List.of(service("accounting", shared).toHandle()));
    parts.put("nodes", List.of(service("node", shared).toHandle()));
    startScheduler("127.0.0.1");
    channel = dial();
    for (String route : List.of("nodes", "accounts", "policy")) {
      Harness.await("Allot's " + route, 500, () -> !call("GET", route, "").isEmpty());
    }
  }

  public void startScheduler(String host) throws IOException {
    Process process =
        service(
            "scheduler",
            Stream.of(shared, schedulerSettings, List.of("--server.address=" + host))
                .flatMap(List::stream)
                .toList());
    schedulers.put(host, process);
    parts.put("scheduler", schedulers.values().stream().map(Process::toHandle).toList());
  }

  public Process scheduler(String host) {
    return requireNonNull(schedulers.get(host));
  }

  /** Real agents, which run the jobs as root. */
  public void addAgents(int nodes, int cpus) throws IOException, InterruptedException {
    List<ProcessHandle> agents = new ArrayList<>();
    for (int number = 1; number <= nodes; number++) {
      String node = "n" + number;
      Files.writeString(harness.folder().resolve(node + ".token"), token(node, Role.ROLE_AGENT));
      agents.add(
          harness
              .start(
                  "agents",
                  Map.of(),
                  java(
                      "agent",
                      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms16m"),
                      List.of(
                          "--node=" + node,
                          "--token-file=" + node + ".token",
                          "--spool=spool-" + node,
                          "--cpus=" + cpus,
                          "--allow-root")))
              .toHandle());
    }
    parts.put("agents", agents);
    awaitNodes(nodes);
  }

  /** Starts a login agent, and returns the line of shell that has the commands use it. */
  public String addLoginNode() throws IOException, InterruptedException {
    Path socket = harness.folder().resolve("login/socket");
    Files.writeString(harness.folder().resolve("login.token"), token("login1", Role.ROLE_LOGIN));
    harness.start(
        "login",
        Map.of(),
        java(
            "agent",
            List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms16m"),
            List.of("login", "--token-file=login.token", "--socket=" + socket)));
    Harness.await("the login agent", 100, () -> Files.exists(socket));
    return "unset ALLOT_TOKEN ALLOT_URL; export ALLOT_LOGIN_SOCKET=" + socket;
  }

  public SimulatedNodes addSimulatedNodes(int nodes, int cpus)
      throws InterruptedException, ExecutionException {
    SimulatedNodes simulated = new SimulatedNodes("127.0.0.1:" + NODES_PORT, cpus);
    // Asking the scheduler for each token would take minutes.
    TokenSigner signer = new TokenSigner(Keys.readSigning(harness.folder().resolve("keys")));
    Instant expiry = Instant.now().plus(1, ChronoUnit.DAYS);
    Harness.together(
        4,
        first -> {
          for (int number = first; number < nodes; number += 4) {
            String node = "n" + (number + 1);
            simulated.add(
                node, signer.sign(UUID.randomUUID(), new Caller(node, Role.ROLE_AGENT, expiry)));
          }
        });
    awaitNodes(nodes);
    return simulated;
  }

  /** Users with tokens of their own, in accounts with equal shares. Jobs are then theirs. */
  public void addUsers(int count) throws IOException {
    addUsers(IntStream.range(0, count).mapToObj(user -> "u" + user).toList());
  }

  public void addUsers(List<String> names) throws IOException {
    List<Object> changes = new ArrayList<>();
    for (int user = 0; user < names.size(); user++) {
      String account = "a" + user / USERS_PER_ACCOUNT;
      if (user % USERS_PER_ACCOUNT == 0) {
        changes.add(Map.of("createAccount", Map.of("account", Map.of("name", account))));
      }
      changes.add(
          Map.of(
              "createMember",
              Map.of("member", Map.of("account", account, "user", names.get(user)))));
    }
    call(
        "POST",
        "accounts:batchChange",
        JsonMapper.shared().writeValueAsString(Map.of("changes", changes)));
    actAs(names);
  }

  /** Jobs are from now on those of these users, who are in accounts already. */
  public void actAs(List<String> names) {
    users = names.stream().map(name -> token(name, Role.ROLE_USER)).toList();
  }

  /** An administrator's call under /v1/. The body is JSON, in either kind of quotes. */
  public String call(String method, String route, String body) throws IOException {
    try (RawHttpConnection http = connect()) {
      return new String(
          http.send(
              RawHttpConnection.request(
                  method, "/v1/" + route, bearer(admin), body.replace('\'', '"'))),
          UTF_8);
    }
  }

  /** A user's GET under /v1/. */
  public byte[] query(int user, String route, String mediaType) {
    return RawHttpConnection.request(
        "GET",
        "/v1/" + route,
        bearer(users.get(user % users.size())) + "Accept: " + mediaType + "\r\n",
        "");
  }

  public JobServiceGrpc.JobServiceBlockingStub jobs(int user) {
    return jobs(user, channel);
  }

  /** On a connection of its own, so that it does not wait behind others' answers. */
  public JobServiceGrpc.JobServiceBlockingStub jobsApart(int user) {
    return jobs(user, dial());
  }

  public SingleConnectionDataSource connectToDatabase() {
    return new SingleConnectionDataSource(
        database.jdbcUrl(), database.user(), database.password(), true);
  }

  public ImportServiceGrpc.ImportServiceBlockingStub imports() {
    return ImportServiceGrpc.newBlockingStub(channel)
        .withCallCredentials(new BearerToken(() -> admin));
  }

  private JobServiceGrpc.JobServiceBlockingStub jobs(int user, ManagedChannel over) {
    return JobServiceGrpc.newBlockingStub(over)
        .withCallCredentials(new BearerToken(() -> users.get(user % users.size())));
  }

  private static ManagedChannel dial() {
    return Grpc.newChannelBuilder("127.0.0.1:" + GRPC_PORT, InsecureChannelCredentials.create())
        .maxInboundMessageSize(32 << 20)
        .build();
  }

  /** Submits the jobs of each list, which are one user's, in as few calls over gRPC as may be. */
  public void submitInBatches(int clients, int lists, IntFunction<List<JobShape>> shapes)
      throws InterruptedException, ExecutionException {
    AtomicInteger taken = new AtomicInteger();
    Harness.together(
        clients,
        _ -> {
          for (int next = taken.getAndIncrement(); next < lists; next = taken.getAndIncrement()) {
            for (List<JobShape> batch : Lists.partition(shapes.apply(next), BATCH)) {
              jobs(batch.getFirst().user()).batchSubmitJobs(batch(batch));
            }
          }
        });
  }

  public static BatchSubmitJobsRequest batch(List<JobShape> shapes) {
    BatchSubmitJobsRequest.Builder batch = BatchSubmitJobsRequest.newBuilder();
    for (JobShape shape : shapes) {
      batch.addRequests(
          SubmitJobRequest.newBuilder()
              .setScript(shape.script())
              .setWorkDir("/")
              .setStdoutPath("/dev/null")
              .setLoginEnvironment(false)
              .putAllEnvironment(shape.environment())
              .setTimeLimit(Durations.fromMinutes(shape.minutes()))
              .setResources(ResourceRequest.newBuilder().setTasks(shape.tasks())));
    }
    return batch.build();
  }

  /** The sum of the first scheduler's series that match. */
  public double metric(String series) throws IOException {
    return metric("127.0.0.1", METRICS_PORT, series);
  }

  public double metric(String host, int port, String series) throws IOException {
    try (InputStream page =
        URI.create("http://" + host + ":" + port + "/actuator/prometheus").toURL().openStream()) {
      return new String(page.readAllBytes(), UTF_8)
          .lines()
          .filter(Pattern.compile("^" + series).asPredicate())
          .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
          .sum();
    }
  }

  /** What a part's heap holds after a full collection. */
  public double liveHeapMib(String part) throws IOException, InterruptedException {
    String pid = Long.toString(requireNonNull(parts.get(part)).getFirst().pid());
    String histogram =
        harness
            .run(Map.of(), System.getProperty("java.home") + "/bin/jcmd", pid, "GC.class_histogram")
            .strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / 1048576.0;
  }

  @Override
  public String name() {
    return "allot";
  }

  @Override
  public RawHttpConnection connect() {
    return connect("127.0.0.1");
  }

  public RawHttpConnection connect(String host) {
    return new RawHttpConnection(new InetSocketAddress(host, HTTP_PORT));
  }

  @Override
  public byte[] submission(JobShape shape) {
    // Slurm's REST jobs also get just the environment that they bring.
    Map<String, Object> job =
        Map.of(
            "script",
            shape.script(),
            "workDir",
            "/",
            "stdoutPath",
            "/dev/null",
            "loginEnvironment",
            false,
            "environment",
            shape.environment(),
            "timeLimit",
            shape.minutes() * 60 + "s",
            "resources",
            Map.of("tasks", shape.tasks()));
    return RawHttpConnection.request(
        "POST",
        "/v1/jobs",
        bearer(users.get(shape.user() % users.size())),
        JsonMapper.shared().writeValueAsString(job));
  }

  @Override
  public String command(String... words) throws IOException, InterruptedException {
    return command("http://127.0.0.1:" + HTTP_PORT, List.of(words));
  }

  public String command(String url, List<String> words) throws IOException, InterruptedException {
    String[] command = words.toArray(String[]::new);
    command[0] = harness.home().resolve("bin").resolve(command[0]).toString();
    return harness.run(Map.of("ALLOT_URL", url, "ALLOT_TOKEN", users.getFirst()), command);
  }

  @Override
  public String shell(String script) throws IOException, InterruptedException {
    return harness.run(
        Map.of(
            "ALLOT_URL",
            "http://127.0.0.1:" + HTTP_PORT,
            "ALLOT_TOKEN",
            users.getFirst(),
            "PATH",
            harness.home().resolve("bin") + ":" + System.getenv("PATH")),
        "bash",
        "-ec",
        script);
  }

  @Override
  public long completed() throws IOException {
    return (long) metric("allot_job_changes_total.*\"completed\"");
  }

  @Override
  public CpuStopwatch stopwatch() {
    try {
      ProcessHandle server =
          ProcessHandle.of(
                  Long.parseLong(
                      Files.readAllLines(harness.folder().resolve("postgres/data/postmaster.pid"))
                          .getFirst()))
              .orElseThrow();
      parts.put("postgres", Stream.concat(Stream.of(server), server.children()).toList());
      return new CpuStopwatch(parts);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void awaitNodes(int nodes) throws InterruptedException {
    Harness.await(
        "Allot's nodes", 500, () -> metric("127.0.0.1", 6831, "allot_nodes\\{.*\"idle\"") == nodes);
    Harness.await(
        "the scheduler's nodes",
        500,
        () ->
            !call(
                    "POST",
                    "jobs:test",
                    "{'script': '#!/bin/sh', 'resources': {'nodes': " + nodes + "}}")
                .isEmpty());
  }

  private String token(String subject, Role role) {
    return TokenServiceGrpc.newBlockingStub(channel)
        .withCallCredentials(new BearerToken(() -> admin))
        .createToken(CreateTokenRequest.newBuilder().setSubject(subject).setRole(role).build())
        .getToken();
  }

  private static String bearer(String token) {
    return "Authorization: Bearer " + token + "\r\n";
  }

  private Process service(String name, List<String> arguments) throws IOException {
    return harness.start(
        name,
        Map.of(),
        java(
            name,
            List.of(
                "-Xmx" + heap,
                "-XX:+UseCompactObjectHeaders",
                "-XX:+UseTransparentHugePages",
                "-Dio.netty.machineId=02:00:00:00:00:02"),
            arguments));
  }

  /** Options in ALLOT_JAVA_OPTIONS, such as for a flight recording, go to every JVM. */
  private List<String> java(String program, List<String> options, List<String> arguments)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "--sun-misc-unsafe-memory-access=allow"));
    command.addAll(options);
    command.addAll(
        Splitter.on(' ')
            .omitEmptyStrings()
            .splitToList(System.getenv().getOrDefault("ALLOT_JAVA_OPTIONS", "")));
    try (DirectoryStream<Path> jars =
        Files.newDirectoryStream(harness.home().resolve("lib"), "allot-" + program + "-*.jar")) {
      command.addAll(List.of("-jar", jars.iterator().next().toString()));
    }
    command.addAll(arguments);
    return command;
  }
}
