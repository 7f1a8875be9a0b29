package dev.allot.e2e.rig;

import dev.allot.platform.auth.Keys;
import dev.allot.standalone.Ports;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Commands that start the product's JVMs. Tests start dozens, so each service's classes are
 * archived once for each build, which halves the CPU time of a start.
 */
public final class Starts {
  private static final List<String> OPTIONS =
      List.of(
          "--sun-misc-unsafe-memory-access=allow", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private interface Trial {
    void run(Path folder, String option) throws IOException, SQLException;
  }

  private Starts() {}

  /** Up to the jar, with no archive. */
  public static List<String> plain(Path jar, List<String> options) {
    return Stream.of(List.of(Product.JAVA), OPTIONS, options, List.of("-jar", jar.toString()))
        .flatMap(List::stream)
        .toList();
  }

  /** For "accounting", "node" or "scheduler". */
  public static List<String> service(String name, List<String> options) throws IOException {
    return plain(
        jar(name),
        Stream.concat(
                Stream.of(
                    "-XX:SharedArchiveFile="
                        + archive(name, (folder, option) -> startOnce(name, folder, option))),
                options.stream())
            .toList());
  }

  /** The option that has {@code allot up} start from an archive. */
  public static String optionOfUp() throws IOException {
    return "-XX:SharedArchiveFile="
        + archive(
            "standalone",
            (_, option) ->
                new Up(
                        Product.HOME.resolve("allot"),
                        Scratch.folder("archive"),
                        Map.of("ALLOT_JAVA_OPTIONS", option),
                        "--database-url=" + TestDatabases.create())
                    .close());
  }

  public static Path jar(String program) {
    return Product.find(Product.HOME.resolve("lib"), "allot-" + program + "-*.jar");
  }

  /** The lock is for suites that run side by side. */
  private static synchronized Path archive(String service, Trial trial) throws IOException {
    Path folder = Files.createDirectories(Product.ROOT.resolve("tests/e2e/target/archives"));
    Path archive = folder.resolve(service + ".jsa");
    try (FileChannel lock =
            FileChannel.open(
                folder.resolve(service + ".lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        FileLock _ = lock.lock();
        Stream<Path> jars = Files.list(Product.HOME.resolve("lib"))) {
      if (jars.filter(file -> file.toString().endsWith(".jar"))
          .anyMatch(jar -> jar.toFile().lastModified() > archive.toFile().lastModified())) {
        trial.run(folder, "-XX:ArchiveClassesAtExit=" + archive);
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
    return archive;
  }

  private static void startOnce(String service, Path folder, String option)
      throws IOException, SQLException {
    Keys.createIfAbsent(folder.resolve("keys-" + service));
    List<Integer> ports = Ports.free(2);
    Child.run(
        folder,
        Stream.concat(
                plain(jar(service), List.of(option, "-Dspring.context.exit=onRefresh")).stream(),
                Stream.of(
                    "--spring.datasource.url=" + TestDatabases.create(),
                    "--allot.auth.keys=keys-" + service,
                    "--server.port=" + ports.getFirst(),
                    "--spring.grpc.server.port=" + ports.getLast()))
            .toList());
  }
}
