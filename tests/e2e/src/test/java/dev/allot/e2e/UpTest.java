package dev.allot.e2e;

import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.testing.Client.script;
import static dev.allot.testing.Client.untilExists;
import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.postgres.Database;
import dev.allot.testing.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The archive, unpacked into a folder with a space in its name, on its embedded PostgreSQL. */
@Execution(ExecutionMode.CONCURRENT)
class UpTest {
  private static Path launcher;
  private Path folder;

  @BeforeAll
  static void unpack() throws Exception {
    Path target = Scratch.folder("the archive");
    Path archive = Product.find(Product.ROOT.resolve("standalone/target"), "allot-*.tar.gz");
    Child tar = new Child(target, Map.of(), List.of("tar", "xzf", archive.toString()));
    assertThat(tar.awaitExit()).isZero();
    launcher = Product.find(target, "allot-*").resolve("allot");
  }

  @BeforeEach
  void makeFolder() throws IOException {
    folder = Scratch.folder("up");
  }

  @Test
  void runsTheDemoSurvivesKillAndStopsCleanly() throws Exception {
    Path pidFile = folder.resolve("data/postgres/data/postmaster.pid");
    String id;
    try (Up first = new Up(launcher, folder, "--demo", "--nodes=2")) {
      first.process.awaitOutput("The demo is over");
      assertThat(first.process.output())
          .containsSubsequence(
              "Hello from job 1", "17984 primes", "Step 2 of 2", "allot usage", Product.USER);
      assertThat(Files.getPosixFilePermissions(first.env))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      assertThat(refusal("--data=data")).contains("Another cluster is running");
      assertThat(first.env).exists();
      assertDurableAndClosed(Files.readAllLines(pidFile).get(3));

      id = first.admin.submit(script(folder, "echo start >> runs; " + untilExists("go")));
      await().until(() -> Files.exists(folder.resolve("runs")));
      first.process.kill();
    }

    try (Up second = new Up(launcher, folder)) {
      Files.createFile(folder.resolve("go"));
      assertThat(second.admin.awaitEnd(id).getState()).isEqualTo(JOB_STATE_COMPLETED);
      assertThat(folder.resolve("runs")).hasContent("start");
      second.admin.awaitLedger("default");
      assertThat(second.shell(folder, "allot nodes")).contains("n1").doesNotContain("n2");

      assertThat(second.process.stop()).isZero();
      assertThat(second.env).doesNotExist();
      assertThat(pidFile).doesNotExist();
    }
  }

  @Test
  void badOptionsAreRefusedInOneLine() throws Exception {
    assertThat(refusal("--nodes=0")).contains("--nodes").hasLineCount(1);
    assertThat(refusal("--slurm-conf=slurm.conf")).contains("no such file").hasLineCount(1);
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(refusal("--port=" + taken.getLocalPort()))
          .contains("in use")
          .doesNotContain("\tat ");
    }
  }

  private void assertDurableAndClosed(String port) throws Exception {
    String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    String password = Files.readString(folder.resolve("data/postgres/password"));
    try (Connection connection = new Database(url, "allot", password).connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT current_setting('fsync')")) {
      assertThat(row.next() ? row.getString(1) : "").isEqualTo("on");
    }
    assertThatThrownBy(() -> new Database(url, "allot", "wrong").check())
        .hasMessageContaining("password");
  }

  private String refusal(String option) throws IOException {
    Child up = new Child(folder, Map.of(), List.of(launcher.toString(), "up", option));
    assertThat(up.awaitExit()).isNotZero();
    return up.output();
  }
}
