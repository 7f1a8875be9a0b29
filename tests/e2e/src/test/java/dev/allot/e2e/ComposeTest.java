package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Images;
import dev.allot.e2e.rig.Product;
import dev.allot.standalone.Addresses;
import dev.allot.standalone.Ports;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/**
 * Starts Allot's containers of docker/compose.yaml with its commands, settings and volumes. Only
 * the addresses differ: every name is loopback, and every port a free one.
 */
@Tag("kubernetes")
class ComposeTest {
  private static final Path DOCKER = Product.ROOT.resolve("docker");

  private final Map<String, String> moved = new HashMap<>();
  private final List<Child> children = new ArrayList<>();
  private Map<?, ?> services;
  private Path folder;

  @AfterEach
  void removeContainers() {
    children.forEach(Child::kill);
  }

  @Test
  void theShellRunsAJobOnBothAgents() throws Exception {
    folder = Scratch.folder("compose");
    Map<?, ?> file = new Yaml().load(Files.readString(DOCKER.resolve("compose.yaml")));
    services = (Map<?, ?>) file.get("services");
    Files.writeString(
        folder.resolve("hosts"), "127.0.0.1 localhost scheduler nodes accounting n1 n2\n");
    // Docker takes their owner from the image.
    for (String volume : List.of("home", "spool-n1", "spool-n2")) {
      Images.writable(folder.resolve(volume));
    }
    Addresses ports = Addresses.around(Ports.free(1).getFirst());
    Map.of(
            6820,
            ports.http(),
            6821,
            ports.nodes(),
            6822,
            ports.accounting(),
            6830,
            ports.schedulerMetrics(),
            6831,
            ports.nodesMetrics(),
            6832,
            ports.accountingMetrics())
        .forEach((usual, free) -> moved.put(usual.toString(), free.toString()));
    moved.put("0.0.0.0", "127.0.0.1");

    finish(start("keys", List.of()));
    String key = Files.readString(folder.resolve("public/public-key.json"));
    createDatabase(Files.readString(folder.resolve("database/spring.datasource.password")));
    // As at a second start, which must keep both.
    finish(start("keys", List.of()));
    assertThat(folder.resolve("public/public-key.json")).hasContent(key);

    start("accounting", ports.accountingArguments());
    start("nodes", ports.nodesArguments());
    start(
        "scheduler",
        ports.schedulerArguments().stream().filter(arg -> arg.contains(".port=")).toList());
    for (String service : List.of("accounting", "nodes", "scheduler")) {
      awaitHealth(service);
    }
    finish(start("tokens", List.of()));
    start("n1", List.of());
    start("n2", List.of());

    String script =
        "until [ $(allot nodes | grep -ci idle) = 2 ]; do :; done; "
            + "sbatch --wait -N 2 -o out --wrap 'srun sh -c \"id -un\"'";
    finish(start("shell", List.of("sh", "-c", script)));

    assertThat(folder.resolve("home/out")).hasContent("allot\nallot");
  }

  private void createDatabase(String password) throws IOException, SQLException {
    String url = TestDatabases.create();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE ROLE compose LOGIN PASSWORD '" + password + "'");
      statement.execute("ALTER DATABASE " + connection.getCatalog() + " OWNER TO compose");
    }
    moved.put(
        "jdbc:postgresql://postgres:5432/allot",
        url.substring(0, url.indexOf('?')) + "?user=compose");
  }

  /** The check needs only bash, so it runs outside the container. */
  private void awaitHealth(String name) {
    List<String> test = words(section(section(services, name), "healthcheck"), "test");
    List<String> check =
        test.stream().skip(1).map(word -> word.replace("/scripts/", DOCKER + "/scripts/")).toList();
    Waiting.await()
        .pollInterval(Duration.ofMillis(500))
        .until(() -> new Child(folder, Map.of(), check).awaitExit() == 0);
  }

  private Child start(String name, List<String> more) throws IOException {
    Map<?, ?> service = section(services, name);
    Map<String, String> environment =
        new HashMap<>(Map.of("ALLOT_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1"));
    section(service, "environment")
        .forEach((key, value) -> environment.put(key.toString(), move(value)));
    Map<String, Path> mounts = new HashMap<>(Map.of("/etc/hosts", folder.resolve("hosts")));
    for (String volume : words(service, "volumes")) {
      String[] ends = volume.split(":", -1);
      mounts.put(
          ends[1],
          ends[0].startsWith(".")
              ? DOCKER.resolve(ends[0]).normalize()
              : Files.createDirectories(folder.resolve(ends[0])));
    }
    List<String> line =
        new ArrayList<>(
            Images.command(
                section(service, "build").get("target").toString(),
                environment,
                mounts,
                words(service, "entrypoint"),
                Stream.concat(words(service, "command").stream(), more.stream()).toList()));
    if (service.containsKey("user")) {
      line.add(line.indexOf("--"), "--user=" + service.get("user"));
      // Buildah's default capabilities stand in for cap_add.
      line.remove("--cap-drop=all");
    }
    children.add(new Child(folder, Map.of(), line));
    return children.getLast();
  }

  private static void finish(Child child) throws IOException {
    assertThat(child.awaitExit()).as(child.output()).isZero();
  }

  private static Map<?, ?> section(Map<?, ?> parent, String key) {
    return parent.get(key) instanceof Map<?, ?> section ? section : Map.of();
  }

  private List<String> words(Map<?, ?> parent, String key) {
    return parent.get(key) instanceof List<?> list
        ? list.stream().map(this::move).toList()
        : List.of();
  }

  private String move(Object word) {
    return Pattern.compile("^jdbc:.*|^0\\.0\\.0\\.0$|\\b68\\d\\d$")
        .matcher(word.toString())
        .replaceAll(match -> moved.get(match.group()));
  }
}
