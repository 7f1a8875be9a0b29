package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.util.JsonFormat;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.allot.api.v1.SubmitJobRequest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP server that gives prepared answers in order, and the commands that talk to it. */
final class FakeCluster implements AutoCloseable {
  record Request(String line, String body) {
    SubmitJobRequest submission() throws IOException {
      SubmitJobRequest.Builder request = SubmitJobRequest.newBuilder();
      JsonFormat.parser().merge(body, request);
      return request.build();
    }
  }

  record Result(int status, String out, String err) {}

  final List<Request> requests = new CopyOnWriteArrayList<>();
  final Map<String, String> environment = new HashMap<>();
  private final Queue<HttpHandler> answers = new ConcurrentLinkedQueue<>();
  private final HttpServer server;
  private final Path directory;

  FakeCluster(Path directory) throws IOException {
    this.directory = directory;
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              new Request(
                  verb(exchange) + " " + exchange.getRequestURI(),
                  wire(exchange).request(exchange.getRequestBody().readAllBytes())));
          Objects.requireNonNullElse(
                  answers.poll(), (HttpHandler) unexpected -> send(unexpected, 500, ""))
              .handle(exchange);
        });
    server.start();
    environment.put("ALLOT_URL", "http://127.0.0.1:" + server.getAddress().getPort() + "/");
    environment.put(
        "ALLOT_TOKEN",
        "e30."
            + Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString("{\"sub\":\"alice\"}".getBytes(UTF_8))
            + ".x");
  }

  /** Single quotes stand for double ones. */
  FakeCluster answer(String body) {
    return answer(200, body);
  }

  FakeCluster answer(int status, String body) {
    answers.add(exchange -> send(exchange, status, body.replace('\'', '"')));
    return this;
  }

  FakeCluster refuse(int status, String message) {
    return answer(status, "{'error': {'message': '" + message + "'}}");
  }

  FakeCluster busyFor(int seconds) {
    answers.add(
        exchange -> {
          exchange.getResponseHeaders().add("Retry-After", Integer.toString(seconds));
          send(exchange, 429, "{\"error\": {\"message\": \"Slow down.\"}}");
        });
    return this;
  }

  FakeCluster hangUp() {
    answers.add(
        _ -> {
          throw new IOException("hung up");
        });
    return this;
  }

  /** A stream that breaks off after these bytes. */
  FakeCluster breakAfter(String text) {
    answers.add(
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(text.getBytes(UTF_8));
          exchange.getResponseBody().flush();
          throw new IOException("broken off");
        });
    return this;
  }

  List<String> lines() {
    return requests.stream().map(Request::line).toList();
  }

  /** The words of the command are separated by blanks. */
  Result run(String command) {
    return run(command, new byte[0]);
  }

  Result run(String command, byte[] input) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            List.of(command.split(" ", -1)),
            environment,
            directory,
            new ByteArrayInputStream(input),
            out,
            err);
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static String verb(HttpExchange exchange) {
    return Objects.requireNonNullElse(
        exchange.getRequestHeaders().getFirst("X-HTTP-Method-Override"),
        exchange.getRequestMethod());
  }

  private static Wire wire(HttpExchange exchange) {
    return Wire.of(verb(exchange), exchange.getRequestURI().getRawPath());
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      Optional<byte[]> binary = status == 200 ? wire(exchange).answer(body) : Optional.empty();
      binary.ifPresent(
          _ -> exchange.getResponseHeaders().add("Content-Type", "application/x-protobuf"));
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(binary.orElse(body.getBytes(UTF_8)));
    }
  }
}
