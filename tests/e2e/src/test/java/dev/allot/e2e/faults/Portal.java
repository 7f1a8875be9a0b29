package dev.allot.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Waiting;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A client that knows both schedulers, and gives each a few seconds. */
final class Portal {

  private static final Duration ANSWER = Duration.ofSeconds(4);

  private final Site site;

  Portal(Site site) {
    this.site = site;
  }

  /** Empty if no answer came. */
  Optional<HttpResponse<String>> ask(Part scheduler, String method, String path, String body) {
    return send("https://" + scheduler.host.address + ":6820" + path, method, body);
  }

  /** Repeats a call through outages. Any other refusal fails the test. */
  JsonNode insist(String method, String path, String body) {
    AtomicInteger turn = new AtomicInteger(ThreadLocalRandom.current().nextInt(2));
    HttpResponse<String> answer =
        Waiting.await()
            .atMost(Waiting.PATIENCE.multipliedBy(2))
            .pollInSameThread()
            .pollInterval(Duration.ofMillis(200))
            .until(
                () ->
                    ask(site.schedulers.get(turn.incrementAndGet() % 2), method, path, body)
                        .filter(one -> one.statusCode() != 503),
                Optional::isPresent)
            .orElseThrow();
    assertThat(answer.statusCode()).as("%s %s: %s", method, path, answer.body()).isEqualTo(200);
    return JsonMapper.shared().readTree(answer.body());
  }

  JsonNode get(String path) {
    return insist("GET", path, "");
  }

  double gauge(Part service, int port, String name) {
    return send("http://" + service.host.address + ":" + port + "/actuator/prometheus", "GET", "")
        .stream()
        .flatMap(answer -> answer.body().lines())
        .filter(line -> line.startsWith(name + "{"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private Optional<HttpResponse<String>> send(String url, String method, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(ANSWER)
            .header("Authorization", "Bearer " + site.token)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      return Optional.of(site.http.send(request, HttpResponse.BodyHandlers.ofString()));
    } catch (IOException _) {
      return Optional.empty();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
