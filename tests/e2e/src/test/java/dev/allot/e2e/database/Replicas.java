package dev.allot.e2e.database;

import dev.allot.e2e.rig.Child;
import dev.allot.standalone.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A PostgreSQL server and its synchronous standby, from the programs in $POSTGRES, and PgBouncer
 * from $PGBOUNCER.
 */
final class Replicas implements AutoCloseable {
  final List<Integer> ports = Ports.free(3);
  private final Path folder;
  private final List<Child> servers = new ArrayList<>();

  Replicas(Path folder) throws IOException {
    this.folder = folder;
    run("initdb", "--no-sync", "-A", "trust", "-U", "postgres", "primary");
    serve("primary", ports.get(0));
    // No more than the manual says that it needs.
    sql(
        ports.get(0),
        "CREATE ROLE allot LOGIN",
        "CREATE DATABASE allot",
        "REVOKE ALL ON DATABASE allot FROM PUBLIC",
        "GRANT CONNECT, CREATE, TEMPORARY ON DATABASE allot TO allot");
    run(
        "pg_basebackup",
        "-h",
        "127.0.0.1",
        "-p",
        "" + ports.get(0),
        "-U",
        "postgres",
        "-D",
        "standby",
        "-R",
        "--no-sync",
        "--checkpoint=fast");
    serve("standby", ports.get(1));
    sql(
        ports.get(0),
        "ALTER SYSTEM SET synchronous_standby_names = '*'",
        "SELECT pg_reload_conf()");
  }

  String url(boolean primaryFirst) {
    int first = primaryFirst ? 0 : 1;
    return "jdbc:postgresql://127.0.0.1:%d,127.0.0.1:%d/allot?user=allot"
        .formatted(ports.get(first), ports.get(1 - first));
  }

  /** Returns its URL. Round robin gives each transaction another session, where it may. */
  String pool(String mode) throws IOException {
    Files.writeString(folder.resolve("users"), "\"allot\" \"\"\n");
    Files.writeString(
        folder.resolve("pgbouncer.ini"),
        """
        [databases]
        allot = host=127.0.0.1 port=%d
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = trust
        auth_file = users
        pool_mode = %s
        default_pool_size = %d
        server_round_robin = 1
        """
            .formatted(ports.get(0), ports.get(2), mode, mode.equals("session") ? 50 : 8));
    String home = System.getenv("PGBOUNCER");
    servers.add(
        new Child(
            folder,
            Map.of(
                "LD_LIBRARY_PATH",
                home + "/usr/lib/x86_64-linux-gnu:" + home + "/usr/lib/aarch64-linux-gnu"),
            List.of("unshare", "-U", home + "/usr/sbin/pgbouncer", "pgbouncer.ini")));
    servers.getLast().awaitOutput("process up");
    return "jdbc:postgresql://127.0.0.1:%d/allot?user=allot".formatted(ports.get(2));
  }

  /** Sends every process of the primary a signal, and promotes the standby. */
  void failOver(String signal) throws IOException {
    ProcessHandle primary = servers.getFirst().handle();
    Child.run(
        folder,
        List.of(
            "sh",
            "-c",
            "kill -%s %s || true"
                .formatted(
                    signal,
                    Stream.concat(Stream.of(primary), primary.children())
                        .map(one -> "" + one.pid())
                        .collect(Collectors.joining(" ")))));
    sql(ports.get(1), "SELECT pg_promote()");
  }

  @Override
  public void close() {
    for (Child server : servers) {
      server.handle().children().forEach(ProcessHandle::destroyForcibly);
      server.kill();
    }
  }

  private void serve(String name, int port) throws IOException {
    servers.add(
        new Child(
            folder,
            Map.of(),
            command("postgres", "-D", name, "-p", "" + port, "-h", "127.0.0.1", "-k", "")));
    servers.getLast().awaitOutput("ready to accept");
  }

  private void sql(int port, String... statements) throws IOException {
    run(
        "psql",
        Stream.concat(
                Stream.of("-h127.0.0.1", "-p" + port, "-Upostgres"),
                Stream.of(statements).map(one -> "-c" + one))
            .toArray(String[]::new));
  }

  private void run(String program, String... arguments) throws IOException {
    Child.run(folder, command(program, arguments));
  }

  /** PostgreSQL refuses to run as root, which it is not in a user namespace of its own. */
  private static List<String> command(String program, String... arguments) {
    return Stream.concat(
            Stream.of("unshare", "-U", System.getenv("POSTGRES") + "/bin/" + program),
            Stream.of(arguments))
        .toList();
  }
}
