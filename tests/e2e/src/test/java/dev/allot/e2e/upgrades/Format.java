package dev.allot.e2e.upgrades;

import com.google.protobuf.Descriptors.DescriptorValidationException;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What one release stored and served, as a folder of e2e/formats. */
record Format(Path folder) {
  private static final Path ALL = Product.ROOT.resolve("tests/e2e/formats");

  /** Fields that follow the clock or the machine. */
  private static final List<String> UNSTEADY =
      List.of(
          "priorities",
          "plannedStart",
          "watchCursor",
          "lastSeenTime",
          "capacity",
          "enforcement",
          "sockets",
          "coresPerSocket",
          "threadsPerCore",
          "memorySystem",
          "warnings");

  static Format numbered(int number) {
    return new Format(ALL.resolve(Integer.toString(number)));
  }

  static List<Format> all() throws IOException {
    try (Stream<Path> folders = Files.list(ALL)) {
      return folders.filter(Files::isDirectory).sorted().map(Format::new).toList();
    }
  }

  /**
   * Two nodes, with more CPUs than a machine has so that no run is bound to some. Nothing is ever
   * too old to keep.
   */
  static Up start(Path work, String databaseUrl) throws IOException {
    return new Up(
        Product.HOME.resolve("allot"),
        work,
        Map.of("ALLOT_JAVA_OPTIONS", "-Dallot.audit.retention=36500d -Dallot.history.retention=0"),
        "--nodes=2",
        "--cpus=4096",
        "--database-url=" + databaseUrl);
  }

  static JsonNode steady(JsonNode answer) {
    if (answer instanceof ObjectNode object) {
      object.remove(UNSTEADY);
    }
    answer.forEach(Format::steady);
    return answer;
  }

  Path image() {
    return folder.resolve("api.binpb");
  }

  Path database() {
    return folder.resolve("database.sql");
  }

  /** Calls, each with the answer that it had. */
  Path answers() {
    return folder.resolve("answers.json");
  }

  /** A spool for each node. */
  Path spools() {
    return folder.resolve("spool");
  }

  ApiImage api() throws IOException, DescriptorValidationException {
    return new ApiImage(Files.readAllBytes(image()));
  }

  /** Starts this build on a copy. */
  Up open() throws IOException, SQLException {
    Path work = Scratch.folder("format");
    try (Stream<Path> files = Files.walk(spools())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = work.resolve("data/spool").resolve(spools().relativize(file));
        Files.createDirectories(
            copy.getParent(),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Files.copy(file, copy);
      }
    }
    String url = TestDatabases.create();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(Files.readString(database()));
    }
    return start(work, url);
  }

  @Override
  public String toString() {
    return "format " + folder.getFileName();
  }
}
