package dev.allot.testing;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Keys;
import dev.allot.platform.auth.TokenSigner;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** One of the services as a real Spring application in this JVM, with a database of its own. */
public final class TestService implements AutoCloseable {
  static {
    // Each application would otherwise set logging up anew, and print its start.
    System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
  }

  /** A JDBC URL with its credentials. */
  public final String database = TestDatabases.create();

  private final int httpPort = freePort();
  private final int grpcPort = freePort();
  private final Supplier<SpringApplicationBuilder> application;
  private final Path keys;
  private final TokenSigner signer;
  private final ManagedChannel channel =
      Grpc.newChannelBuilder(address(), InsecureChannelCredentials.create()).build();
  private @Nullable ConfigurableApplicationContext context;

  /**
   * Prepares a service that {@link #start} then starts. Services of one cluster share the folder of
   * keys.
   */
  public TestService(Supplier<SpringApplicationBuilder> application, Path keys)
      throws IOException, SQLException {
    this.application = application;
    this.keys = keys;
    signer = new TokenSigner(Keys.createIfAbsent(keys));
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** It may be started again after {@link #stop}, on the same ports and database. */
  public void start(String... arguments) {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(
        List.of(
            "--spring.datasource.url=" + database,
            "--allot.auth.keys=" + keys,
            "--server.port=" + httpPort,
            "--spring.grpc.server.port=" + grpcPort));
    context = application.get().registerShutdownHook(false).run(all.toArray(String[]::new));
    channel.resetConnectBackoff();
  }

  public void stop() {
    if (context != null) {
      context.close();
    }
  }

  public <T> T bean(Class<T> type) {
    return requireNonNull(context).getBean(type);
  }

  /** The host and port of its gRPC server. */
  public String address() {
    return "127.0.0.1:" + grpcPort;
  }

  public String url() {
    return "http://127.0.0.1:" + httpPort;
  }

  /** A client with a token of its own. */
  public Client as(String name, Role role) {
    return new Client(url(), channel, signer.sign(UUID.randomUUID(), caller(name, role)));
  }

  /** A client whose calls look as if the scheduler had forwarded them. */
  public Client forwarding(String name, Role role) {
    return new Client(url(), channel, signer.signForwarded(caller(name, role)));
  }

  @Override
  public void close() {
    channel.shutdownNow();
    stop();
  }

  private static Caller caller(String name, Role role) {
    return new Caller(name, role, Instant.now().plus(Duration.ofDays(1)));
  }
}
