package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.ListPartitionsRequest;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.PartitionServiceGrpc;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code allot up --slurm-conf}, and an import applied to a cluster. */
@Tag("workflows")
class SlurmSitesTest {
  private static final Path LAUNCHER = Product.HOME.resolve("allot");
  private static final Path SAMPLES = Product.ROOT.resolve("../shared/samples").toAbsolutePath();

  private static List<String> partitions(Up up) {
    return up
        .admin
        .stub(PartitionServiceGrpc::newBlockingStub)
        .listPartitions(ListPartitionsRequest.getDefaultInstance())
        .getPartitionsList()
        .stream()
        .map(Partition::getName)
        .toList();
  }

  private static List<Node> nodes(Up up) {
    return up.admin.nodes().listNodes(ListNodesRequest.getDefaultInstance()).getNodesList();
  }

  @Test
  void oneDataFolderFollowsItsFile() throws Exception {
    assumeTrue(Files.isDirectory(SAMPLES), "the samples are not in ../shared");
    Path folder = Scratch.folder("sites");
    String micro = "--slurm-conf=" + SAMPLES.resolve("sites/micro/slurm.conf");
    try (Up up = new Up(LAUNCHER, folder, micro)) {
      assertThat(partitions(up)).containsExactly("debug", "normal");
      assertThat(nodes(up)).hasSize(10);
      Node node = up.admin.node("g1");
      assertThat(
              List.of(
                  node.getSockets(),
                  node.getCoresPerSocket(),
                  node.getThreadsPerCore(),
                  node.getGpuTypesCount()))
          .containsExactly(2, 6, 1, 2);
      assertThat(node.getCapacity().getMemoryMib()).isEqualTo(48_000);
      assertThat(
              up.shell(
                  folder,
                  "sbatch -C BigMem --wrap 'echo on $SLURM_JOB_NODELIST'; allot wait 1; allot logs 1"))
          .contains("on b1");
      up.shell(folder, "echo '{kind: Node, name: n1, weight: 9}' | allot apply -f -");
      assertThat(up.process.stop()).isZero();
    }
    try (Up up = new Up(LAUNCHER, folder, micro)) {
      assertThat(partitions(up)).containsExactly("debug", "normal");
      assertThat(up.admin.node("n1").getWeight()).isEqualTo(9);
      assertThat(up.process.stop()).isZero();
    }
    try (Up up =
        new Up(LAUNCHER, folder, "--slurm-conf=" + SAMPLES.resolve("sites/abacus/slurm.conf"))) {
      assertThat(partitions(up)).containsExactly("Mem128", "Mem256", "Mem512", "debug");
      assertThat(nodes(up)).hasSize(13);
      assertThat(up.admin.node("abacusc-2-1").getPartitionsList()).containsExactly("Mem512");
      assertThat(up.process.stop()).isZero();
    }
    try (Up up = new Up(LAUNCHER, folder)) {
      assertThat(partitions(up)).containsExactly("batch");
      Files.writeString(folder.resolve("usage"), "Account|User|RawUsage\nphysics|user1|86400\n");
      String apply =
          "allot import slurm %s/sites/ubhpc/slurm.conf %<s/accounting/sacctmgr-* usage | allot apply -f -;"
              .formatted(SAMPLES);
      assertThat(up.shell(folder, apply + apply + "sshare -a -P -o User,RawUsage"))
          .contains("have not joined")
          .containsPattern("user1\\|86[34]\\d\\d");
      assertThat(partitions(up)).containsExactly("debug", "general-compute");
    }
  }
}
