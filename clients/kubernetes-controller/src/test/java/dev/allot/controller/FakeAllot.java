package dev.allot.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.allot.api.v1.Claim;
import dev.allot.api.v1.ListClaimsResponse;
import dev.allot.api.v1.Qos;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The routes of a cluster's QOS and claims, on loopback and in memory. */
final class FakeAllot implements AutoCloseable {
  final Map<String, Qos> qos = new ConcurrentHashMap<>();
  final Map<String, Claim> claims = new ConcurrentHashMap<>();

  /** Why changes to a QOS are refused, by its name. */
  final Map<String, String> refusals = new ConcurrentHashMap<>();

  volatile boolean down;

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);

  FakeAllot() throws IOException {
    server.createContext(
        "/v1/",
        exchange -> {
          try (exchange) {
            serve(exchange);
          }
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    String verb =
        Objects.requireNonNullElse(
            exchange.getRequestHeaders().getFirst("X-HTTP-Method-Override"),
            exchange.getRequestMethod());
    List<String> path = List.of(exchange.getRequestURI().getPath().split("/", -1));
    byte[] body = exchange.getRequestBody().readAllBytes();
    if (down) {
      refuse(exchange, 503, "UNAVAILABLE", "No scheduler leads.");
    } else if (path.get(2).equals("claims")) {
      answer(exchange, serveClaims(verb, path.getLast(), body));
    } else {
      Qos given = Qos.parseFrom(body);
      serveQos(exchange, verb, verb.equals("POST") ? given.getName() : path.getLast(), given);
    }
  }

  private Message serveClaims(String verb, String name, byte[] body) throws IOException {
    return switch (verb) {
      case "PUT" -> {
        claims.put(name, Claim.parseFrom(body));
        yield claims.get(name);
      }
      case "DELETE" -> {
        claims.remove(name);
        yield Empty.getDefaultInstance();
      }
      default -> ListClaimsResponse.newBuilder().addAllClaims(claims.values()).build();
    };
  }

  private void serveQos(HttpExchange exchange, String verb, String name, Qos given)
      throws IOException {
    String refusal = refusals.get(name);
    if (!verb.equals("POST") && !qos.containsKey(name)) {
      refuse(exchange, 404, "NOT_FOUND", "There is no QOS " + name + ".");
    } else if (verb.equals("GET")) {
      answer(exchange, qos.get(name));
    } else if (refusal != null) {
      refuse(exchange, 400, "FAILED_PRECONDITION", refusal);
    } else if (verb.equals("DELETE")) {
      qos.remove(name);
      answer(exchange, Empty.getDefaultInstance());
    } else {
      qos.put(name, given);
      answer(exchange, given);
    }
  }

  private static void answer(HttpExchange exchange, Message answer) throws IOException {
    send(exchange, 200, "application/x-protobuf", answer.toByteArray());
  }

  private static void refuse(HttpExchange exchange, int code, String status, String message)
      throws IOException {
    String error =
        "{\"error\": {\"code\": %d, \"status\": \"%s\", \"message\": \"%s\"}}"
            .formatted(code, status, message);
    send(exchange, code, "application/json", error.getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int code, String type, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().add("Content-Type", type);
    exchange.sendResponseHeaders(code, 0);
    exchange.getResponseBody().write(body);
  }
}
