package dev.allot.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.documents.Kind;
import dev.allot.controller.Resources;
import dev.allot.e2e.rig.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DefinitionsTest {
  @Test
  void theChartHasTheDefinitionsThatTheApiImplies() throws IOException {
    Definitions definitions = new Definitions();
    for (Kind kind : Resources.KINDS) {
      Path file = Product.ROOT.resolve("helm/allot/crds/" + Resources.plural(kind) + ".yaml");
      if (Boolean.getBoolean("allot.rewrite")) {
        Files.writeString(file, definitions.of(kind));
      }
      assertThat(file)
          .as("Run this test with -Dallot.rewrite=true")
          .hasContent(definitions.of(kind));
    }
  }
}
