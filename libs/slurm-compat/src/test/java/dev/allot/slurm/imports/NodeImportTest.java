package dev.allot.slurm.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Switch;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a site's files say of its nodes and their agents. */
class NodeImportTest {
  private static final String TOPOLOGIES =
      """
      ---
      - topology: racks
        cluster_default: false
        block:
          block_sizes: [2]
          blocks:
            - {block: b1, nodes: "n[1-2]"}
      - topology: fabric
        cluster_default: true
        tree:
          switches:
            - switch: top
              children: 010
            - switch: 010
              nodes: n[1-2]
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "CR_Core_Memory, '', --cpus 16",
    "'CR_ONE_TASK_PER_CORE,CR_CORE', CPUs=32, --cpus 16",
    "CR_CPU_Memory, CPUs=16, --cpus 16",
    "CR_CPU_Memory, RealMemory=9000 MemSpecLimit=1000, --cpus 32 --memory 8000"
  })
  void aNodeOffersWhatTheSiteBooked(String parameters, String node, String options)
      throws IOException {
    ImportedSite site =
        read(
            "SelectTypeParameters=%s\nNodeName=n1 Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 %s"
                .formatted(parameters, node));

    assertThat(site.nodes.get("n1").agentOptions()).isEqualTo(options);
  }

  @Test
  void everyPrologAndEpilogIsKeptInOrder() throws IOException {
    assertThat(read("Prolog=/b\nEpilog=/c\nProlog=/a\nEpilog=/d").agentOptions)
        .containsExactly("--epilog /c", "--epilog /d", "--prolog /b", "--prolog /a");
  }

  @ParameterizedTest
  @CsvSource({
    "PropagateResourceLimits=NONE, ALL",
    "'PropagateResourceLimitsExcept=MEMLOCK,CPU', 'CPU,MEMLOCK'",
    "'PropagateResourceLimits=CORE,DATA,FSIZE,NOFILE,NPROC,RSS,STACK', 'AS,CPU,MEMLOCK'"
  })
  void limitsThatTheSiteDidNotPassOnStayTheNodes(String line, String kept) throws IOException {
    assertThat(read(line).agentOptions).containsExactly("--keep-limits " + kept);
  }

  @Test
  void requeueingAndTheInteractiveStepAreDifferencesAndX11IsNot() throws IOException {
    ImportedSite site =
        read(
            "JobRequeue=1\nPrologFlags=Contain,X11\nX11Parameters=home_xauthority\nLaunchParameters=use_interactive_step");

    assertThat(String.join("\n", site.report.differences()))
        .contains("JobRequeue=1: a job is requeued if", "SALLOC_ON_NODE=1")
        .doesNotContain("X11");
  }

  @Test
  void theDefaultOfTopologyYamlGoesBeforeTopologyConf() throws IOException {
    Files.writeString(folder.resolve("topology.conf"), "SwitchName=stale Nodes=n[1-2]");
    Files.writeString(folder.resolve("topology.yaml"), TOPOLOGIES);

    ImportedSite site = read("NodeName=n[1-2]");

    assertThat(site.topology.getTree().getSwitchesList())
        .extracting(Switch::getName)
        .containsExactly("top", "010");
    assertThat(site.report.differences()).singleElement().asString().contains("left out: racks");
  }

  @Test
  void aTopologyYamlIsKnownByWhatItHolds() {
    String blocks = TOPOLOGIES.substring(0, TOPOLOGIES.indexOf("- topology: fabric"));

    ImportedSite site = SlurmImport.read(List.of(new SiteFile("-", folder.resolve("-"), blocks)));

    assertThat(site.topology.getBlocks().getSizesList()).containsExactly(2);
    assertThat(site.topology.getBlocks().getBlocks(0).getNodes()).isEqualTo("n[1-2]");
  }

  @ParameterizedTest
  @CsvSource({
    "'children: 010', 'children: s9', :12: switch",
    "'children: 010', 'childs: 010', :13: cannot take",
    "'switch: top', 'switch: [top', is not YAML",
    "'tree:', 'ring:', 'must be one of tree, block and flat'"
  })
  void aFaultInTopologyYamlIsNamed(String right, String wrong, String words) throws IOException {
    Files.writeString(folder.resolve("topology.yaml"), TOPOLOGIES.replace(right, wrong));

    assertThat(read("NodeName=n[1-2]").report.differences())
        .singleElement()
        .asString()
        .contains("topology.yaml", words);
  }

  private ImportedSite read(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("slurm.conf"), text);
    return SlurmImport.read(List.of(SiteFile.read(file, "slurm.conf")));
  }
}
