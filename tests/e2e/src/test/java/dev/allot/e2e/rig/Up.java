package dev.allot.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.standalone.Ports;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.SuiteCleanup;
import dev.allot.testing.TestDatabases;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code allot up} as a process of its own, used through its env file. */
public final class Up implements AutoCloseable {
  private static Up shared;

  public final Child process;
  public final Path env;
  public final Client admin;
  private final ManagedChannel channel;

  /** Starts a cluster with its data in {@code folder/data}, and waits until it is ready. */
  public Up(Path launcher, Path folder, String... options) throws IOException {
    this(launcher, folder, Map.of(), options);
  }

  public Up(Path launcher, Path folder, Map<String, String> environment, String... options)
      throws IOException {
    String port = Ports.free(1).getFirst().toString();
    List<String> command =
        new ArrayList<>(List.of(launcher.toString(), "up", "--data", "data", "--port", port));
    command.addAll(List.of(options));
    env = folder.resolve("data/env");
    Map<String, String> variables = new HashMap<>(environment);
    String java = variables.getOrDefault("ALLOT_JAVA_OPTIONS", "");
    if (!java.contains("ArchiveClassesAtExit")) {
      variables.put("ALLOT_JAVA_OPTIONS", java + " " + Starts.optionOfUp());
    }
    process = new Child(folder, variables, command);
    process.awaitOutput("Allot is ready");
    String[] values = shell(folder, "echo $ALLOT_URL $ALLOT_GRPC $ALLOT_TOKEN").split(" ", -1);
    channel = Grpc.newChannelBuilder(values[1], InsecureChannelCredentials.create()).build();
    admin = new Client(values[0], channel, values[2]);
  }

  /** Four nodes of one CPU, for all tests that leave a cluster as they found it. */
  public static synchronized Up shared() {
    if (shared == null) {
      try {
        shared =
            new Up(
                Product.HOME.resolve("allot"),
                Scratch.folder("shared"),
                "--nodes=4",
                "--cpus=1",
                "--database-url=" + TestDatabases.create());
      } catch (IOException | SQLException e) {
        throw new IllegalStateException(e);
      }
      SuiteCleanup.closeAtExit(shared);
    }
    return shared;
  }

  /** Runs commands as a user who has sourced the env file. They must succeed. */
  public String shell(Path folder, String commands) throws IOException {
    Child shell =
        new Child(folder, Map.of(), List.of("sh", "-ec", ". \"$0\"; " + commands, env.toString()));
    assertThat(shell.awaitExit()).as(shell.output()).isZero();
    return shell.output().strip();
  }

  @Override
  public void close() {
    channel.shutdownNow();
    process.close();
  }
}
