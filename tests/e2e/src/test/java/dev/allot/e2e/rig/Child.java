package dev.allot.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A process that a test started, with all that it printed. */
public final class Child implements AutoCloseable {
  private final Process process;
  private final Path log;

  public Child(Path folder, Map<String, String> environment, List<String> command)
      throws IOException {
    log = Files.createTempFile(folder, "process-", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("(ALLOT|SBATCH|SLURM)_.*"));
    builder.environment().putAll(environment);
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process.getOutputStream().close();
  }

  public String output() throws IOException {
    return Files.readString(log);
  }

  public void awaitOutput(String text) {
    Waiting.await().until(() -> output().contains(text) || !process.isAlive());
    assertThat(log).content().contains(text);
  }

  public int awaitExit() {
    return awaitExit(Waiting.PATIENCE);
  }

  public int awaitExit(Duration patience) {
    Waiting.await().atMost(patience).until(() -> !process.isAlive());
    return process.exitValue();
  }

  /** Sends KILL. */
  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  /** Sends TERM, and returns the exit status. */
  public int stop() {
    process.destroy();
    return awaitExit();
  }

  @Override
  public void close() {
    stop();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Runs a command to its end, which must be a success, and returns what it printed. */
  public static String run(Path folder, List<String> command) throws IOException {
    Child child = new Child(folder, Map.of(), command);
    assertThat(child.awaitExit()).as("%s: %s", command, child.output()).isZero();
    String output = child.output();
    Files.delete(child.log);
    return output;
  }
}
