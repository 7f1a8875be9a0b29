package dev.allot.e2e.faults;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Starts;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Two replicas of each service, three agents and PostgreSQL, each on a host of its own, with TLS.
 */
final class Site implements AutoCloseable {
  static final Duration NODE_TIMEOUT = Duration.ofSeconds(40);

  private static final List<String> NAMES = List.of("-Djdk.net.hosts.file=hosts");

  final Path folder;
  final Part database;
  final List<Part> accounting = new ArrayList<>();
  final List<Part> nodeServices = new ArrayList<>();
  final List<Part> schedulers = new ArrayList<>();
  final List<Part> agents = new ArrayList<>();
  final JdbcClient sql;
  final String token;
  final HttpClient http;
  private final List<Part> all = new ArrayList<>();
  private final Path postgres = Product.HOME.resolve("postgres/bin");

  Site(Path folder) throws Exception {
    this.folder = folder;
    Host.buildBridge(folder);
    database =
        part(
            "postgres",
            _ ->
                List.of(
                    "unshare",
                    "--user",
                    postgres.resolve("postgres").toString(),
                    "-D",
                    "disk/data",
                    "-h",
                    "*",
                    "-k",
                    ""),
            "ready to accept connections");
    database.host.run(
        """
        mkdir disk && mount -t tmpfs -o size=512m disk disk &&
        unshare --user %s/initdb -D disk/data -U allot -A trust -E UTF8 --locale=C &&
        echo 'host all all samenet trust' >> disk/data/pg_hba.conf
        """
            .formatted(postgres));
    database.start();
    String url = "jdbc:postgresql://" + database.host.address + "/postgres?user=allot";
    sql = JdbcClient.create(new DriverManagerDataSource(url + "&socketTimeout=10"));
    token =
        Child.run(folder, java(Starts.plain(Starts.jar("scheduler"), NAMES), "create-keys", "keys"))
            .strip();
    for (int replica = 1; replica <= 2; replica++) {
      accounting.add(service("accounting", replica, url));
      nodeServices.add(service("node", replica, url, "--allot.nodes.node-timeout=" + NODE_TIMEOUT));
      schedulers.add(
          service(
              "scheduler",
              replica,
              url,
              "--allot.scheduler.node-service=nodes:6821",
              "--allot.scheduler.accounting-service=accounting:6822",
              "--allot.scheduler.charge-interval=1s"));
    }
    for (String node : List.of("n1", "n2", "n3")) {
      agents.add(
          part(
              node,
              host ->
                  java(
                      Starts.plain(Starts.jar("agent"), NAMES),
                      "--node=" + node,
                      "--node-service=nodes:6821",
                      "--token-file=join.token",
                      "--ca-file=tls/ca.crt",
                      "--spool=spool-" + node,
                      "--cpus=64",
                      "--step-address=" + host.address,
                      "--allow-root"),
              "is attached"));
    }
    List<String> certify =
        new ArrayList<>(List.of("create-certificates", "tls", "nodes", "accounting"));
    schedulers.forEach(scheduler -> certify.add(scheduler.host.address));
    Child.run(
        folder, java(Starts.plain(Starts.jar("scheduler"), NAMES), certify.toArray(String[]::new)));
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(Client.trusting(folder.resolve("tls/ca.crt")))
            .build();
    // Each address has its own name first, because the gRPC server binds by that name.
    Files.write(
        folder.resolve("hosts"),
        all.stream()
            .map(
                part ->
                    "%s %s %s"
                        .formatted(
                            part.host.address,
                            part.name,
                            nodeServices.contains(part)
                                ? "nodes"
                                : accounting.contains(part) ? "accounting" : ""))
            .toList());
  }

  void start() throws Exception {
    for (Part service : services()) {
      service.launch();
    }
    services().forEach(Part::awaitReady);
    Files.writeString(
        folder.resolve("join.token"),
        new Portal(this)
            .insist("POST", "/v1/joinTokens", "{\"nodes\": \"n[1-3]\"}")
            .get("token")
            .asString());
    for (Part agent : agents) {
      agent.launch();
    }
    agents.forEach(Part::awaitReady);
  }

  List<Part> services() {
    return Stream.of(accounting, nodeServices, schedulers).flatMap(List::stream).toList();
  }

  Part schedulerLeader() {
    return Waiting.await()
        .until(() -> leader("scheduler", schedulers), Optional::isPresent)
        .orElseThrow();
  }

  Part nodeLeader() {
    return Waiting.await()
        .until(() -> leader("nodes", nodeServices), Optional::isPresent)
        .orElseThrow();
  }

  @Override
  public void close() {
    all.stream().filter(Part::isAlive).forEach(Part::killWithChildren);
    all.forEach(part -> part.host.close());
  }

  private Optional<Part> leader(String schema, List<Part> replicas) {
    return sql.sql("SELECT address FROM " + schema + ".lease WHERE expires_at > now()")
        .query(String.class)
        .optional()
        .flatMap(
            address ->
                replicas.stream()
                    .filter(part -> address.startsWith(part.host.address + ":"))
                    .findAny());
  }

  private Part service(String kind, int replica, String url, String... settings)
      throws IOException {
    List<String> start = Starts.service(kind, NAMES);
    Part part =
        part(
            kind + replica,
            host ->
                java(
                    start,
                    "--server.address=" + host.address,
                    "--spring.datasource.url=" + url,
                    "--allot.auth.keys=keys",
                    "--allot.auth.tls=tls"),
            "Started ");
    Stream.of(settings).forEach(part::addArgument);
    return part;
  }

  private Part part(String name, Function<Host, List<String>> command, String readyLine)
      throws IOException {
    Host host = new Host(folder, 10 + all.size());
    all.add(new Part(name, host, folder, command.apply(host), readyLine));
    return all.getLast();
  }

  private static List<String> java(List<String> start, String... arguments) {
    return Stream.concat(start.stream(), Stream.of(arguments)).toList();
  }
}
