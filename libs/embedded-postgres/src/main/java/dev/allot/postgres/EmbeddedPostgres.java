package dev.allot.postgres;

import dev.allot.platform.auth.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * A PostgreSQL server on loopback, with its data in one folder. It asks for a password from its
 * first moment, and keeps PostgreSQL's durable defaults.
 */
public final class EmbeddedPostgres implements AutoCloseable {
  private static final String USER = "allot";

  private final Path programs;
  private final Path folder;
  private final Path data;
  private final Path passwordFile;
  private final Database database;
  private final int port;
  private final List<String> prefix;

  /**
   * Prepares a server that {@link #start} then starts.
   *
   * @param home holds PostgreSQL's {@code bin}
   */
  public EmbeddedPostgres(Path home, Path folder, int port) throws IOException {
    this.programs = home.resolve("bin");
    this.folder = folder;
    this.data = folder.resolve("data");
    this.passwordFile = folder.resolve("password");
    this.port = port;
    PrivateFiles.createFolder(folder);
    if (!Files.exists(passwordFile)) {
      PrivateFiles.write(passwordFile, UUID.randomUUID().toString());
    }
    this.prefix = Unprivileged.prefix(folder, programs);
    this.database =
        new Database(
            "jdbc:postgresql://127.0.0.1:" + port + "/postgres",
            USER,
            Files.readString(passwordFile).strip());
  }

  public Database database() {
    return database;
  }

  public synchronized void start() throws IOException {
    if (!Files.exists(data)) {
      initialise();
    }
    stopIfRunning();
    Path log = folder.resolve("server.log");
    String options = "-p " + port + " -h 127.0.0.1 -c unix_socket_directories=";
    try {
      // pg_ctl gives the server a session of its own, so Ctrl-C does not stop it under the
      // services.
      run("pg_ctl", "start", "-w", "-t", "600", "-D", data, "-l", log, "-o", options);
    } catch (IOException failure) {
      throw new IOException("PostgreSQL did not start. See " + log + ".", failure);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    stopIfRunning();
  }

  /** The folder gets its name only once it is whole, so a crash here leaves nothing half made. */
  private void initialise() throws IOException {
    Path draft = folder.resolve("draft-" + UUID.randomUUID());
    run(
        "initdb",
        "--pgdata=" + draft,
        "--username=" + USER,
        "--pwfile=" + passwordFile,
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale=C");
    Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
  }

  /** A server outlives a killed JVM. After a reboot its process id may be a stranger's. */
  private void stopIfRunning() throws IOException {
    Path pidFile = data.resolve("postmaster.pid");
    if (!Files.exists(pidFile)) {
      return;
    }
    String command =
        Files.readAllLines(pidFile).stream()
            .limit(1)
            .filter(line -> line.matches("\\d{1,10}"))
            .flatMap(line -> ProcessHandle.of(Long.parseLong(line)).stream())
            .flatMap(process -> process.info().commandLine().stream())
            .findFirst()
            .orElse("");
    if (command.contains(" -D " + data + " ")) {
      run("pg_ctl", "stop", "-w", "-m", "fast", "-D", data);
    } else if (!command.contains("postgres")) {
      // Were it some other PostgreSQL, as after a move of this folder, the server would decide.
      Files.delete(pidFile);
    }
  }

  private void run(String program, Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.add(programs.resolve(program).toString());
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    Programs.run(command);
  }
}
