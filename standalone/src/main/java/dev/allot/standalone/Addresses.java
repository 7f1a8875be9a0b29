package dev.allot.standalone;

import dev.allot.platform.errors.SettingException;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/** The ports on which the services of a one-machine cluster listen. */
public record Addresses(
    int http,
    int grpc,
    int schedulerMetrics,
    int nodes,
    int nodesMetrics,
    int accounting,
    int accountingMetrics,
    int postgres) {
  private static final int GRPC_OFFSET = 1000;

  /** The gRPC port is 1,000 above the HTTP port if that is free. The others are any free ones. */
  public static Addresses around(int http) throws IOException {
    if (!Ports.isFree(http)) {
      throw new SettingException(
          "Port " + http + " is in use, or is not open to this user.",
          "Stop what uses it, or choose another with --port.");
    }
    int preferred = http + GRPC_OFFSET;
    Iterator<Integer> free =
        Ports.free(9).stream().filter(port -> port != http && port != preferred).iterator();
    return new Addresses(
        http,
        Ports.isFree(preferred) ? preferred : free.next(),
        free.next(),
        free.next(),
        free.next(),
        free.next(),
        free.next(),
        free.next());
  }

  public String url() {
    return "http://" + local(http);
  }

  public static String local(int port) {
    return "127.0.0.1:" + port;
  }

  public List<String> schedulerArguments() {
    return List.of(
        "--server.port=" + http,
        "--spring.grpc.server.port=" + grpc,
        "--management.server.port=" + schedulerMetrics,
        "--allot.scheduler.url=" + url(),
        "--allot.scheduler.node-service=" + local(nodes),
        "--allot.scheduler.accounting-service=" + local(accounting));
  }

  public List<String> nodesArguments() {
    return List.of("--server.port=" + nodesMetrics, "--spring.grpc.server.port=" + nodes);
  }

  public List<String> accountingArguments() {
    return List.of("--server.port=" + accountingMetrics, "--spring.grpc.server.port=" + accounting);
  }
}
