package dev.allot.e2e.monitoring;

import dev.allot.e2e.rig.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One of the shipped Grafana dashboards. */
record Dashboard(String name, JsonNode json) {
  private static final Path FOLDER = Product.ROOT.resolve("helm/allot/dashboards");

  static List<Dashboard> all() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files
          .sorted()
          .map(file -> named(file.getFileName().toString().replace(".json", "")))
          .toList();
    }
  }

  static Dashboard named(String name) {
    return new Dashboard(name, JsonMapper.shared().readTree(FOLDER.resolve(name + ".json")));
  }

  List<JsonNode> panels() {
    return json.get("panels").valueStream().toList();
  }

  List<JsonNode> variables() {
    return json.at("/templating/list").valueStream().toList();
  }

  List<String> queries(JsonNode panel) {
    return panel
        .get("targets")
        .valueStream()
        .map(target -> expand(target.get("expr").asString()))
        .toList();
  }

  /** The first query of a panel. */
  String query(String title) {
    return panels().stream()
        .filter(panel -> panel.get("title").asString().equals(title))
        .map(panel -> queries(panel).getFirst())
        .findFirst()
        .orElseThrow();
  }

  /** Fills in the variables as Grafana does when the dashboard is first opened. */
  String expand(String query) {
    String expanded = query.replace("$__rate_interval", "5m");
    for (JsonNode variable : variables()) {
      String value = variable.at("/current/value").asString("");
      expanded =
          expanded.replace(
              "$" + variable.get("name").asString(),
              value.equals("$__all") ? variable.get("allValue").asString() : value);
    }
    return expanded;
  }

  @Override
  public String toString() {
    return name;
  }
}
