package dev.allot.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Tag("faults")
class KeyRotationTest {
  @TempDir Path folder;

  @Test
  void tokensOutlastARotationAndARestartUntilTheirKeyIsRevoked() throws Exception {
    try (SeparateCluster cluster = new SeparateCluster(folder)) {
      cluster.start();
      Client old = cluster.admin;
      old.submit(
          Client.script(
              folder, "echo $ALLOT_TOKEN >draft; mv draft token; " + Client.untilExists("end")));
      Client job =
          new Client(
              old.url(),
              old.channel(),
              Waiting.await()
                  .until(() -> Files.readString(folder.resolve("token")).strip(), _ -> true));

      String token =
          Child.run(
                  folder,
                  List.of(
                      Product.JAVA,
                      "-jar",
                      Product.find(Product.HOME.resolve("lib"), "allot-scheduler-*.jar").toString(),
                      "rotate-keys",
                      "keys"))
              .strip();
      Client fresh = new Client(old.url(), old.channel(), token);
      awaitAccepted(fresh, old, job);
      awaitSealed(cluster);

      for (String part : List.of("scheduler", "node")) {
        cluster.kill(part);
        cluster.start(part);
      }
      awaitAccepted(fresh, old, job);
      Waiting.await()
          .ignoreExceptions()
          .until(() -> old.call("GET", "nodes/n1", "").contains("NODE_STATE_MIXED"));

      assertThat(fresh.json("POST keys:revokeEarlier", "{}").get("keys").asInt()).isOne();
      assertThat(old.refusal(401, "GET identity", ""))
          .contains("key that signed the token was revoked");
      job.refusal(401, "GET identity", "");
      awaitAccepted(fresh);
      Files.createFile(folder.resolve("end"));
    }
  }

  /** Through all three services. */
  private static void awaitAccepted(Client... clients) {
    for (Client client : clients) {
      for (String route : List.of("jobs", "nodes", "accounts")) {
        Waiting.await().ignoreExceptions().until(() -> !client.call("GET", route, "").isEmpty());
      }
    }
  }

  private static void awaitSealed(SeparateCluster cluster) {
    JdbcClient sql = JdbcClient.create(new DriverManagerDataSource(cluster.database));
    Waiting.await()
        .until(
            () ->
                sql.sql("SELECT count(job_secret) FROM scheduler.signing_keys")
                        .query(Long.class)
                        .single()
                    == 1);
  }
}
