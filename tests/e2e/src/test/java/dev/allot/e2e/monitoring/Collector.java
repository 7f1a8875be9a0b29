package dev.allot.e2e.monitoring;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.sun.net.httpserver.HttpServer;
import dev.allot.standalone.Addresses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Receives traces by OTLP over HTTP, on loopback. It reads the protocol's fields by number. */
final class Collector implements AutoCloseable {
  record Span(String service, String trace, String id, String parent, String name) {}

  private final Queue<Span> spans = new ConcurrentLinkedQueue<>();
  private final HttpServer server;

  Collector() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/v1/traces",
        exchange -> {
          try (exchange) {
            parts(UnknownFieldSet.parseFrom(exchange.getRequestBody()), 1).forEach(this::add);
            exchange.sendResponseHeaders(200, -1);
          }
        });
    server.start();
  }

  String url() {
    return "http://" + Addresses.local(server.getAddress().getPort()) + "/v1/traces";
  }

  List<Span> spans() {
    return List.copyOf(spans);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void add(UnknownFieldSet resourceSpans) {
    String service =
        parts(resourceSpans, 1)
            .flatMap(resource -> parts(resource, 1))
            .filter(attribute -> bytes(attribute, 1).toStringUtf8().equals("service.name"))
            .flatMap(attribute -> parts(attribute, 2))
            .map(value -> bytes(value, 1).toStringUtf8())
            .findFirst()
            .orElse("");
    parts(resourceSpans, 2)
        .flatMap(scope -> parts(scope, 2))
        .map(
            span ->
                new Span(
                    service,
                    hex(span, 1),
                    hex(span, 2),
                    hex(span, 4),
                    bytes(span, 5).toStringUtf8()))
        .forEach(spans::add);
  }

  private static Stream<UnknownFieldSet> parts(UnknownFieldSet message, int field) {
    return message.getField(field).getLengthDelimitedList().stream().map(Collector::parse);
  }

  private static UnknownFieldSet parse(ByteString bytes) {
    try {
      return UnknownFieldSet.parseFrom(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ByteString bytes(UnknownFieldSet message, int field) {
    return ByteString.copyFrom(message.getField(field).getLengthDelimitedList());
  }

  private static String hex(UnknownFieldSet message, int field) {
    return HexFormat.of().formatHex(bytes(message, field).toByteArray());
  }
}
