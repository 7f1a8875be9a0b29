package dev.allot.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.standalone.Addresses;
import dev.allot.standalone.Ports;
import dev.allot.testing.Client;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real Prometheus on loopback, which scrapes every second and loads the shipped rules. */
final class Prometheus implements AutoCloseable {
  static final Path RULES = Product.ROOT.resolve("helm/allot/alerts/rules.yaml");

  private final Child process;
  private final Client api;

  /** The targets are addresses, by the instance label that each gets. */
  Prometheus(Path folder, Map<String, String> targets, Client any) throws IOException {
    StringBuilder config =
        new StringBuilder(
            """
            global: {scrape_interval: 1s, evaluation_interval: 1s}
            rule_files: ['%s']
            scrape_configs:
              - job_name: any
                metrics_path: /actuator/prometheus
                static_configs:
            """
                .formatted(RULES));
    targets.forEach(
        (instance, address) ->
            config.append(
                "      - {targets: ['%s'], labels: {instance: %s}}\n"
                    .formatted(address, instance)));
    Files.writeString(folder.resolve("prometheus.yaml"), config);
    String address = Addresses.local(Ports.free(1).getFirst());
    api = new Client("http://" + address, any.channel(), "");
    process =
        new Child(
            folder,
            Map.of(),
            List.of(
                "prometheus",
                "--config.file=prometheus.yaml",
                "--storage.tsdb.path=data",
                "--web.listen-address=" + address));
    process.awaitOutput("Server is ready");
  }

  /** The value of each series that a query gives now. */
  List<Double> values(String query) throws IOException, InterruptedException {
    return get("query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8))
        .get("result")
        .valueStream()
        .map(series -> Double.valueOf(series.at("/value/1").asString().replace("Inf", "Infinity")))
        .toList();
  }

  /** The data of an answer of the HTTP API, which must succeed. */
  JsonNode get(String route) throws IOException, InterruptedException {
    HttpResponse<String> answer = api.http("GET", "/api/v1/" + route, "");
    assertThat(answer.statusCode()).as(route + ": " + answer.body()).isEqualTo(200);
    return JsonMapper.shared().readTree(answer.body()).get("data");
  }

  @Override
  public void close() {
    process.kill();
  }
}
