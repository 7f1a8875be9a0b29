package dev.allot.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.Role;
import dev.allot.standalone.Addresses;
import dev.allot.standalone.Ports;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The three services and an agent, each from its own jar in its own process. */
public final class SeparateCluster implements AutoCloseable {
  public static final List<String> PARTS = List.of("accounting", "node", "scheduler", "agent");

  public final Client admin;
  private final Path folder;
  private final Map<String, List<String>> arguments = new HashMap<>();
  private final Map<String, Child> running = new HashMap<>();
  private final ManagedChannel channel;

  public SeparateCluster(Path folder) throws IOException, SQLException {
    this.folder = folder;
    Addresses addresses = Addresses.around(Ports.free(1).getFirst());
    List<String> shared =
        List.of("--spring.datasource.url=" + TestDatabases.create(), "--allot.auth.keys=keys");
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

  public void kill(String part) {
    running.remove(part).kill();
  }

  /** Repeats a call until it is answered, without gRPC's growing pauses between connections. */
  public <T> T whenReachable(Callable<T> call) {
    return Waiting.await()
        .until(
            () -> {
              channel.resetConnectBackoff();
              return call.call();
            },
            _ -> true);
  }

  @Override
  public void close() {
    channel.shutdownNow();
    running.values().forEach(Child::kill);
  }

  private Child launch(String part, List<String> args) throws IOException {
    Path module = Product.ROOT.resolve(part.equals("agent") ? part : part + "-service");
    Path jar = Product.find(module.resolve("target"), "allot-*-exec.jar");
    List<String> java =
        List.of(
            Product.JAVA,
            "--sun-misc-unsafe-memory-access=allow",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-jar",
            jar.toString());
    return new Child(folder, Map.of(), concat(java, args));
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
