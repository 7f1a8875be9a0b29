package dev.allot.slurm.site.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.v1.Grid;
import dev.allot.api.v1.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
  private static Topology read(String text) {
    return TopologyConf.read(text, "t.conf").topology();
  }

  @Test
  void aFileAsPeopleSaveItReadsLikeACleanOne() {
    Topology clean = read("SwitchName=a Nodes=n[1-2],g1\nSwitchName=top Switches=a\n");
    assertThat(clean.getTree().getSwitchesCount()).isEqualTo(2);
    TopologyConf.Read messy =
        TopologyConf.read(
            "\ufeff# Leaves\r\n\r\n switchname=a\tNODES = n[1-2],\\\r\n   g1 LinkSpeed=9 # rack\r\nSwitchName=\"top\" \\\r\n Switches=a",
            "t.conf");
    assertThat(messy.topology()).isEqualTo(clean);
    assertThat(messy.warnings()).singleElement().asString().startsWith("t.conf:3: LinkSpeed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SwitchName=a Nodes=n1;SwitchName=a Nodes=n2        | t.conf:2: | defined twice
      SwitchName=a Nodes=n1;SwitchName=b Switches=c      | t.conf:2: | unknown switch
      SwitchName=a Switches=b;SwitchName=b Switches=a    | t.conf:1: | below itself
      SwitchName=a Nodes=n1 Switches=a                   | t.conf:1: | both nodes and
      ;SwitchName=a Nodes=n[1-                           | t.conf:2: | never closed
      SwitchName=a Nodes=n1, n2                          | t.conf:1: | cannot read
      SwitchName=a Node=n1                               | t.conf:1: | unknown key
      RingName=a Nodes=n1                                | t.conf:1: | needs SwitchName
      SwitchName=a Nodes=n1;BlockName=b Nodes=n2         | t.conf:2: | cannot be mixed
      BlockName=a Nodes=n[1-2];BlockName=b Nodes=n[2-3]  | t.conf:2: | again in block
      BlockName=a Nodes=n[1-2];BlockSizes=2,6            | t.conf:2: | times 2, 4, 8
      BlockName=a Nodes=n[1-2];BlockSizes=4              | t.conf:1: | at least 4
      BlockName=a Nodes=n[1-600000];BlockName=b Nodes=m[1-600000] | t.conf:2: | 1,000,000 nodes
      """)
  void errorsNameTheirLine(String lines, String place, String cause) {
    assertThatThrownBy(() -> read(lines.replace(';', '\n')))
        .hasMessageStartingWith(place)
        .hasMessageContaining(cause);
  }

  @Test
  void aTreeHasAtMostSixteenLevels() {
    IntFunction<String> chain =
        levels ->
            IntStream.range(1, levels)
                    .mapToObj(i -> "SwitchName=s" + i + " Switches=s" + (i + 1) + "\n")
                    .collect(Collectors.joining())
                + "SwitchName=s"
                + levels
                + " Nodes=n1";
    assertThat(read(chain.apply(16)).getTree().getSwitchesCount()).isEqualTo(16);
    assertThatThrownBy(() -> read(chain.apply(17))).hasMessageContaining("16 levels");
    assertThatThrownBy(() -> read(chain.apply(20_000))).hasMessageContaining("16 levels");
  }

  @Test
  void blockSizesDefaultToTheSmallestAndItsDoublings() {
    assertThat(
            read("BlockName=a Nodes=n[1-4]\nBlockName=b Nodes=n[5-7]").getBlocks().getSizesList())
        .containsExactly(3, 6);
  }

  @Test
  void aGridHasOneNodeAtEachPoint() {
    Function<String, Topology> grid =
        nodes ->
            Topology.newBuilder()
                .setGrid(Grid.newBuilder().addSizes(2).addSizes(2).setNodes(nodes))
                .build();
    assertThat(TopologyChecks.checked(grid.apply("n[1-4]"))).isEqualTo(grid.apply("n[1-4]"));
    assertThatThrownBy(() -> TopologyChecks.checked(grid.apply("n[1-3]")))
        .hasMessageContaining("4 points and 3 nodes");
    assertThatThrownBy(() -> TopologyChecks.checked(grid.apply("n[1-3],n1")))
        .hasMessageContaining("twice");
  }

  @Test
  void readsTheFilesOfRealSites() throws IOException {
    Path samples = Path.of(System.getProperty("allot.root"), "../shared/samples");
    assumeTrue(Files.isDirectory(samples), "the samples are not beside the checkout");
    try (Stream<Path> all = Files.walk(samples)) {
      List<Path> files = all.filter(file -> file.endsWith("topology.conf")).toList();
      assertThat(files).isNotEmpty();
      for (Path file : files) {
        assertThat(read(Files.readString(file)).hasTree()).as("%s", file).isTrue();
      }
    }
  }
}
