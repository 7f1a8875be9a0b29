package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.standalone.Addresses;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("tools")
@EnabledOnOs(OS.LINUX)
class NodeArchiveTest {
  private static final String UNITS = "etc/systemd/system/";

  private static Path folder;
  private static Path unpacked;

  @BeforeAll
  static void unpack() throws IOException {
    folder = Scratch.folder("node-archive");
    succeed(List.of(Product.ROOT.resolve("packaging/assemble").toString(), "node", "."));
    Path archive = Product.find(folder, "allot-node-*-linux-*.tar.gz");
    succeed(List.of("tar", "xf", archive.toString()));
    unpacked = Path.of(archive.toString().replace(".tar.gz", ""));
    Files.writeString(folder.resolve("any.token"), "any");
  }

  @Test
  void aJobSurvivesAnUpgradeOfTheStagedAgent() throws Exception {
    Path root = folder.resolve("joined");
    try (SeparateCluster cluster = new SeparateCluster(Scratch.folder("joined"))) {
      for (String part : List.of("accounting", "node", "scheduler")) {
        cluster.start(part);
      }
      Client admin = cluster.admin;
      Files.writeString(
          folder.resolve("m1.token"),
          cluster.whenReachable(() -> admin.as("m1", Role.ROLE_AGENT)).token());
      succeed(
          join(
              root,
              "--node-service",
              Addresses.local(cluster.addresses().nodes()),
              "--token-file",
              "m1.token",
              "--node=m1",
              "--allow-root",
              "--spool",
              root + "/spool"));

      String id;
      try (Child agent = startUnit(root)) {
        Waiting.await()
            .until(
                () ->
                    admin.nodes().listNodes(ListNodesRequest.getDefaultInstance()).getNodesCount()
                        == 1);
        assertThat(
                ProcessHandle.current()
                    .children()
                    .flatMap(child -> child.info().command().stream()))
            .anyMatch(program -> program.startsWith(root + "/opt/allot/releases/"));
        id = admin.submit(Client.script(folder, "echo once >>starts; " + Client.untilExists("go")));
        Waiting.await().until(() -> Files.exists(folder.resolve("starts")));
        // The unit's SuccessExitStatus.
        assertThat(agent.stop()).isEqualTo(143);
      }
      Files.writeString(unpacked.resolve("RELEASE"), "next\n");
      succeed(join(root));
      assertThat(root.resolve("opt/allot/current").toRealPath()).hasFileName("next");

      try (Child _ = startUnit(root)) {
        Files.createFile(folder.resolve("go"));
        assertThat(admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
      }
      assertThat(folder.resolve("starts")).hasContent("once");
    }
  }

  @Test
  void stagesPrivateTokensAndUnitsThatSystemdAccepts() throws IOException {
    Path root = folder.resolve("staged");
    Files.writeString(folder.resolve("ca.crt"), "-----BEGIN CERTIFICATE-----\n");

    succeed(
        join(
            root,
            "--node-service=head:6821",
            "--token-file=any.token",
            "--ca-file=ca.crt",
            "--prolog",
            "/a \"b\" 5%$c"));

    assertThat(Files.getPosixFilePermissions(root.resolve("etc/allot/agent.token")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(root.resolve("etc/allot/ca.crt")).hasSameTextualContentAs(folder.resolve("ca.crt"));
    assertThat(commandLine(root))
        .endsWith(" --ca-file=/etc/allot/ca.crt --prolog \"/a \\\"b\\\" 5%%$$c\"");
    assertThat(succeed(List.of(root + "/opt/allot/current/bin/sbatch", "--help")))
        .contains("Usage: sbatch");

    assumeTrue(Files.isExecutable(Path.of("/usr/bin/systemd-analyze")), "systemd is not installed");
    // It looks for each unit's program.
    Path agent = root.resolve(UNITS + "allot-agent.service");
    Files.writeString(agent, Files.readString(agent).replace("=/opt/", "=" + root + "/opt/"));
    assertThat(
            succeed(
                List.of(
                    "systemd-analyze",
                    "verify",
                    agent.toString(),
                    root.resolve(UNITS + "allot-jobs.service").toString())))
        .doesNotContain("allot-");
  }

  @ParameterizedTest
  @CsvSource({
    "'', --node-service and --token-file are needed",
    "--node-service head --token-file any.token, must be HOST:PORT",
    "--node-service head:1 --token-file absent, no token in absent",
    "--node-service head:1 --token-file any.token --ca-file any.token, no certificate in",
    "--node-service head:1 --token-file any.token --cgroup /a, Leave out --cgroup",
    "--node-service head:1 --token-file any.token --cpu 4, Unknown option",
    "--node-service, needs a value"
  })
  void refusesBadOptionsBeforeItWrites(String options, String sentence) throws IOException {
    Path root = folder.resolve("refused");
    Child join =
        new Child(
            folder,
            Map.of(),
            join(root, options.isEmpty() ? new String[0] : options.split(" ", -1)));

    assertThat(join.awaitExit()).isNotZero();
    assertThat(join.output()).contains(sentence);
    assertThat(root).doesNotExist();
  }

  private static List<String> join(Path root, String... options) {
    return Stream.concat(
            Stream.of(unpacked + "/join", "--root", root.toString()), Stream.of(options))
        .toList();
  }

  private static String commandLine(Path root) throws IOException {
    return Files.readString(root.resolve(UNITS + "allot-agent.service"))
        .replaceFirst("(?s).*\nExecStart=([^\n]*).*", "$1");
  }

  /** Runs the unit's command line on the staged files, with no cgroup and an empty environment. */
  private static Child startUnit(Path root) throws IOException {
    String line =
        commandLine(root)
            .replaceFirst(" --cgroup=\\S+", "")
            .replaceAll("(^|=)(/(opt|etc)/allot/)", "$1" + root + "$2");
    return new Child(
        folder, Map.of(), List.of("sh", "-c", "exec env -i PATH=/usr/bin:/bin " + line));
  }

  private static String succeed(List<String> command) throws IOException {
    Child child = new Child(folder, Map.of("JAVA_HOME", System.getProperty("java.home")), command);
    assertThat(child.awaitExit()).as(child.output()).isZero();
    return child.output();
  }
}
