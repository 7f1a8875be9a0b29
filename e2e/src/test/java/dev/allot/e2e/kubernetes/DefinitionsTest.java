package dev.allot.e2e.kubernetes;

import dev.allot.cli.documents.Kind;
import dev.allot.controller.Resources;
class DefinitionsTest {
  @Test
  void theChartHasTheDefinitionsThatTheApiImplies() throws IOException {
    Definitions definitions = new Definitions();
    for (Kind kind : Resources.KINDS) {
      Path file = Product.ROOT.resolve("helm/allot/crds/" + Resources.plural(kind) + ".yaml");
      if (Boolean.getBoolean("allot.rewrite")) {
        Files.writeString(file, definitions.of(kind));
      }
      assertThat(file).as("Run this test with -Dallot.rewrite=true").hasContent(definitions.of(kind));
    }
  }
}
