package dev.allot.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Keys;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.standalone.Addresses;
import dev.allot.standalone.Ports;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.SuiteCleanup;
import dev.allot.testing.TestDatabases;
import dev.allot.testing.Waiting;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The three services and an agent, each from its own jar in its own process. */
public final class SeparateCluster implements AutoCloseable {
  public static final List<String> PARTS = List.of("accounting", "node", "scheduler", "agent");
  public static final String SECOND_HOST = "127.0.0.2";

  private static SeparateCluster withAccounts;

  public final Client admin;

  /** Calls the accounting service directly, as the scheduler does. */
  public final Client accounting;

  /** A JDBC URL with its credentials. */
  public final String database = TestDatabases.create();

  private final Path folder;
  private final Map<String, List<String>> arguments = new HashMap<>();
  private final Map<String, Child> running = new HashMap<>();
  private final List<String> javaOptions = new ArrayList<>();
  private boolean selfContained;
  private final Addresses addresses;
  private final ManagedChannel channel;
  private final ManagedChannel accountingChannel;

  public SeparateCluster(Path folder) throws IOException, SQLException {
    this.folder = folder;
    addresses = Addresses.around(Ports.free(1).getFirst());
    List<String> shared = List.of("--spring.datasource.url=" + database, "--allot.auth.keys=keys");
    arguments.put("accounting", concat(shared, addresses.accountingArguments()));
    arguments.put("node", concat(shared, addresses.nodesArguments()));
    arguments.put(
        "scheduler",
        concat(
            concat(shared, addresses.schedulerArguments()),
            List.of("--allot.scheduler.charge-interval=1s")));
    arguments.put(
        "agent",
        List.of(
            "--node=n1",
            "--node-service=" + Addresses.local(addresses.nodes()),
            "--token-file=agent-token",
            "--spool=spool",
            "--cpus=4",
            "--allow-root"));

    Child keys = launch("scheduler", List.of("create-keys", "keys"));
    assertThat(keys.awaitExit()).as(keys.output()).isZero();
    channel =
        Grpc.newChannelBuilder(
                Addresses.local(addresses.grpc()), InsecureChannelCredentials.create())
            .build();
    admin = new Client(addresses.url(), channel, keys.output().strip());
    accountingChannel =
        Grpc.newChannelBuilder(
                Addresses.local(addresses.accounting()), InsecureChannelCredentials.create())
            .build();
    Caller scheduler =
        new Caller("scheduler", Role.ROLE_SERVICE, Instant.now().plusSeconds(86_400));
    accounting =
        new Client(
            "http://" + Addresses.local(addresses.accountingMetrics()),
            accountingChannel,
            new TokenSigner(Keys.readSigning(folder.resolve("keys")))
                .sign(UUID.randomUUID(), scheduler));
  }

  /** For all tests that make accounts, which would switch enforcement on for any other. */
  public static synchronized SeparateCluster withAccounts() {
    if (withAccounts == null) {
      try {
        SeparateCluster cluster = new SeparateCluster(Scratch.folder("accounts"));
        SuiteCleanup.closeAtExit(cluster);
        // So that one cluster tries the self-contained jars.
        cluster.selfContained = true;
        cluster.start();
        cluster.selfContained = false;
        withAccounts = cluster;
      } catch (IOException | SQLException e) {
        throw new IllegalStateException(e);
      }
    }
    return withAccounts;
  }

  /**
   * Defines the parts "node-2" and "scheduler-2", on the same ports of a second loopback address,
   * and gives both node services one name. Call it before any part starts.
   */
  public void addReplicas() throws IOException {
    // Each address has its own name first, because the gRPC server binds by that name.
    Files.writeString(
        folder.resolve("hosts"), "127.0.0.1 localhost nodes\n" + SECOND_HOST + " second nodes\n");
    javaOptions.add("-Djdk.net.hosts.file=hosts");
    String first = Addresses.local(addresses.nodes());
    arguments.replaceAll(
        (_, args) ->
            args.stream().map(arg -> arg.replace(first, "nodes:" + addresses.nodes())).toList());
    for (String part : List.of("node", "scheduler")) {
      arguments.put(
          part + "-2", concat(arguments.get(part), List.of("--server.address=" + SECOND_HOST)));
    }
  }

  /** For a part that has yet to start. */
  public void addArguments(String part, String... more) {
    arguments.put(part, concat(arguments.get(part), List.of(more)));
  }

  public void replaceArgument(String part, String text, String with) {
    arguments.put(part, arguments.get(part).stream().map(arg -> arg.replace(text, with)).toList());
  }

  public Addresses addresses() {
    return addresses;
  }

  public void start() throws IOException {
    start("accounting");
    start("node");
    start("scheduler");
    Client agent = whenReachable(() -> admin.as("n1", Role.ROLE_AGENT));
    Files.writeString(folder.resolve("agent-token"), agent.token());
    start("agent");
    Waiting.await()
        .until(
            () ->
                admin.nodes().listNodes(ListNodesRequest.getDefaultInstance()).getNodesCount()
                    == 1);
  }

  public void start(String part) throws IOException {
    running.put(part, launch(part, arguments.get(part)));
  }

  public void awaitOutput(String part, String text) {
    running.get(part).awaitOutput(text);
  }

  public void kill(String part) {
    running.remove(part).kill();
  }

  /** Repeats a call until it is answered, without gRPC's growing pauses between connections. */
  public <T> T whenReachable(Callable<T> call) {
    return Waiting.await()
        .until(
            () -> {
              channel.resetConnectBackoff();
              accountingChannel.resetConnectBackoff();
              return call.call();
            },
            _ -> true);
  }

  @Override
  public void close() {
    channel.shutdownNow();
    accountingChannel.shutdownNow();
    running.values().forEach(Child::kill);
  }

  private Child launch(String part, List<String> args) throws IOException {
    String program = part.replace("-2", "");
    boolean serves = !part.equals("agent") && args.getFirst().startsWith("--");
    Path module = Product.ROOT.resolve(part.equals("agent") ? part : program + "-service");
    List<String> command =
        serves && !selfContained
            ? Starts.service(program, javaOptions)
            : Starts.plain(Product.find(module.resolve("target"), "allot-*-exec.jar"), javaOptions);
    return new Child(folder, Map.of(), concat(command, args));
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
