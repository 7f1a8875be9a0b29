package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Images;
import dev.allot.testing.Scratch;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("kubernetes")
class ImagesTest {
  private static Path folder;

  @BeforeAll
  static void build() throws IOException {
    folder = Scratch.folder("containers");
    System.out.println(Images.sizes());
  }

  @ParameterizedTest
  @ValueSource(strings = {"scheduler", "nodes", "accounting", "agent"})
  void runsAsAUserWhoCannotChangeTheProgram(String image) throws IOException {
    Child shell =
        shell(image, Map.of(), "id -u; id -g; id -un; touch /tmp/a && touch /opt/allot/a");

    assertThat(shell.awaitExit()).isOne();
    assertThat(shell.output()).startsWith("10001\n10001\nallot\n").contains("/opt/allot/a");
  }

  @ParameterizedTest
  @CsvSource({
    "scheduler, allot-scheduler create-token, Usage: create-keys",
    "scheduler, allot-controller, Usage: allot-controller",
    "scheduler, sbatch --help, Usage: sbatch",
    "agent, allot --help, Usage: allot",
    "agent, allot-agent login --help, Usage: allot-agent login"
  })
  void launchersPrintTheirUsage(String image, String command, String usage) throws IOException {
    Child launcher = shell(image, Map.of(), command);

    launcher.awaitExit();
    assertThat(launcher.output()).contains(usage);
  }

  @Test
  void theEntrypointTakesJavaOptions() throws IOException {
    Map<String, String> environment =
        Map.of("ALLOT_JAVA_OPTIONS", "-XX:MaxRAM=1000m -XX:+PrintFlagsFinal --version");
    Child java =
        new Child(
            folder, Map.of(), Images.command("nodes", environment, Map.of(), List.of(), List.of()));

    assertThat(java.awaitExit()).isZero();
    assertThat(java.output())
        .containsPattern(" MaxHeapSize += " + (600 << 20))
        .containsPattern(" ExitOnOutOfMemoryError += true");
  }

  @Test
  void seesMountsAndEndsWithItsChild() throws IOException {
    Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.9 ninth\n");
    Map<String, Path> mounts = Map.of("/etc/hosts", hosts, "/new/path/file", hosts);
    String script = "trap 'exit 7' TERM; cat /etc/hosts /new/path/file; sleep 300 & echo up; wait";

    Child stopped = shell("nodes", mounts, script);
    stopped.awaitOutput("up");
    assertThat(stopped.stop()).isEqualTo(7);
    assertThat(stopped.output()).startsWith("127.0.0.9 ninth\n127.0.0.9 ninth\nup");

    Child killed = shell("nodes", mounts, script.replace("300", "301"));
    killed.awaitOutput("up");
    ProcessHandle sleep =
        Waiting.await()
            .until(
                () ->
                    ProcessHandle.current()
                        .descendants()
                        .filter(p -> p.info().commandLine().orElse("").endsWith("/sleep 301"))
                        .findAny(),
                Optional::isPresent)
            .orElseThrow();
    killed.kill();
    Waiting.await().until(() -> !sleep.isAlive());
  }

  private static Child shell(String image, Map<String, Path> mounts, String script)
      throws IOException {
    return new Child(
        folder,
        Map.of(),
        Images.command(image, Map.of(), mounts, List.of("/bin/sh", "-c"), List.of(script)));
  }
}
