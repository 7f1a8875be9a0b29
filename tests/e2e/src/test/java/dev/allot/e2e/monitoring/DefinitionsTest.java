package dev.allot.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.testing.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What can be said of the dashboards and alert rules without a cluster. */
class DefinitionsTest {
  static List<JsonNode> rules() {
    return YAMLMapper.shared()
        .readTree(Prometheus.RULES)
        .at("/groups/0/rules")
        .valueStream()
        .toList();
  }

  @Test
  void dashboardsAreWellFormed() throws IOException {
    assertThat(Dashboard.all())
        .extracting(dashboard -> dashboard.json().get("uid").asString())
        .containsExactly("allot-awards", "allot-cluster", "allot-control-plane");
    for (Dashboard dashboard : Dashboard.all()) {
      assertThat(dashboard.variables().getFirst().get("type").asString()).isEqualTo("datasource");
      assertThat(dashboard.panels()).extracting(panel -> panel.get("id")).doesNotHaveDuplicates();
      List<String> taken = new ArrayList<>();
      for (JsonNode panel : dashboard.panels()) {
        assertThat(panel.get("type").asString()).isIn("stat", "timeseries", "table");
        assertThat(panel.get("description").asString()).isNotBlank();
        assertThat(panel.at("/datasource/uid").asString()).isEqualTo("${datasource}");
        assertThat(panel.get("targets").findValues("refId")).isNotEmpty().doesNotHaveDuplicates();
        assertThat(dashboard.queries(panel))
            .allSatisfy(
                query -> assertThat(query).contains("namespace=~").doesNotContain("$", "job="));
        taken.addAll(cells(panel.get("gridPos")));
      }
      assertThat(taken).as("the grid of %s", dashboard).doesNotHaveDuplicates();
    }
  }

  @Test
  void everyAlertHasAdviceATestAndALineInTheManual() {
    assertThat(rules())
        .isNotEmpty()
        .allSatisfy(
            rule -> {
              String name = rule.get("alert").asString();
              assertThat(rule.at("/labels/severity").asString()).isIn("warning", "critical");
              assertThat(rule.at("/annotations/summary").asString()).isNotBlank();
              assertThat(rule.at("/annotations/description").asString()).isNotBlank();
              assertThat(Prometheus.RULES.resolveSibling("rules-test.yaml"))
                  .content()
                  .contains("alertname=\"" + name + "\"");
              assertThat(Product.ROOT.resolve("docs/running/monitoring.md"))
                  .content()
                  .contains("`" + name + "`");
            });
  }

  @Test
  @Tag("tools")
  void alertsFireWhenTheyShouldAndOnlyThen() throws IOException {
    String tests = Prometheus.RULES.resolveSibling("rules-test.yaml").toString();
    Child promtool =
        new Child(Scratch.folder("rules"), Map.of(), List.of("promtool", "test", "rules", tests));

    assertThat(promtool.awaitExit()).as(promtool.output()).isZero();
  }

  private static List<String> cells(JsonNode place) {
    int left = place.get("x").asInt();
    int top = place.get("y").asInt();
    int right = left + place.get("w").asInt();
    assertThat(right).isBetween(left + 1, 24);
    return IntStream.range(top, top + place.get("h").asInt())
        .boxed()
        .flatMap(row -> IntStream.range(left, right).mapToObj(column -> row + "," + column))
        .toList();
  }
}
