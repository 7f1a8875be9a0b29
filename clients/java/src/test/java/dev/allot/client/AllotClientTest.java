package dev.allot.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.allot.api.v1.Qos;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The client as a server with many callers uses it, against HTTP servers on loopback. */
class AllotClientTest {
  private static final String QOS = "/v1/qos/high";

  private final List<HttpServer> servers = new ArrayList<>();

  @AfterEach
  void stop() {
    servers.forEach(server -> server.stop(0));
  }

  @Test
  void eachCallerHasItsOwnTokenAndAllAvoidAReplicaThatIsDown() throws Exception {
    AtomicInteger refused = new AtomicInteger();
    String down =
        serve(
            exchange -> {
              refused.incrementAndGet();
              refuse(exchange, 503, "'message': 'No leader.'");
            });
    AllotClient shared =
        client(down + "," + serve(AllotClientTest::echoToken)).withRetryLimit(Duration.ZERO);
    List<String> tokens = IntStream.range(0, 20).mapToObj(n -> "token" + n).toList();

    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<String>> seen =
          tokens.stream()
              .map(token -> threads.submit(() -> read(shared.withToken(token))))
              .toList();
      for (int i = 0; i < tokens.size(); i++) {
        assertThat(seen.get(i).get()).isEqualTo("Bearer " + tokens.get(i));
      }
    }

    refused.set(0);
    assertThat(read(shared.withToken("later"))).isEqualTo("Bearer later");
    assertThat(refused).hasValue(0);
  }

  @Test
  void aRefusalHasItsStatusFieldAndMessage() throws IOException {
    AllotClient client =
        client(
            serve(
                exchange ->
                    refuse(
                        exchange,
                        400,
                        "'message': 'maxTime: is too long.', 'details': [{'fieldViolations': [{'field': 'maxTime'}]}]")));

    ApiException refusal = catchThrowableOfType(ApiException.class, () -> read(client));

    assertThat(refusal).hasMessage("maxTime: is too long.");
    assertThat(refusal.status()).isEqualTo(400);
    assertThat(refusal.field()).isEqualTo("maxTime");
    assertThat(refusal.isOutage()).isFalse();
  }

  @Test
  void aTokenThatWasGivenInCodeIsRefusedWithoutAdviceAboutVariables() throws IOException {
    AllotClient client = client(serve(exchange -> refuse(exchange, 401, "'message': 'Expired.'")));

    assertThatThrownBy(() -> read(client)).hasMessage("Expired.");
  }

  @Test
  void anOutageIsWaitedOutUnlessTheCallMustNotBeMadeTwice() throws IOException {
    AtomicInteger calls = new AtomicInteger();
    AllotClient client =
        client(
            serve(
                exchange -> {
                  if (calls.incrementAndGet() == 3) {
                    echoToken(exchange);
                  } else {
                    refuse(exchange, 503, "'message': 'No leader.'");
                  }
                }));

    assertThat(read(client)).isEqualTo("Bearer own");
    ApiException failure = catchThrowableOfType(ApiException.class, () -> client.delete(QOS));

    assertThat(failure).hasMessageContaining("may have been done");
    assertThat(failure.isOutage()).isTrue();
    assertThat(calls).hasValue(4);
  }

  private static AllotClient client(String address) {
    return new AllotClient(address, "own", Trust.system());
  }

  private static String read(AllotClient client) {
    return client.get(QOS, Qos.getDefaultInstance()).getName();
  }

  private String serve(HttpHandler handler) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext("/", handler);
    server.start();
    servers.add(server);
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private static void echoToken(HttpExchange exchange) throws IOException {
    exchange.getResponseHeaders().add("Content-Type", "application/x-protobuf");
    String token = exchange.getRequestHeaders().getFirst("Authorization");
    send(exchange, 200, Qos.newBuilder().setName(token).build().toByteArray());
  }

  /** Single quotes in the error's fields stand for double ones. */
  private static void refuse(HttpExchange exchange, int status, String fields) throws IOException {
    send(exchange, status, ("{'error': {" + fields + "}}").replace('\'', '"').getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
