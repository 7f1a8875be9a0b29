package dev.allot.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.testing.Client;
import dev.allot.testing.TestDatabases;
import dev.allot.testing.Waiting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No token, password or job's secret reaches a log, the metrics or the audit log. */
class SecretsTest {
  private static final String SECRET = "5ecret";

  private final SecuredCluster cluster = SecuredCluster.shared();
  private final Client admin = cluster.admin;

  @Test
  void notWhileCallsAreServedOrRefused(@TempDir Path work) throws Exception {
    Client user = admin.as(Product.USER, Role.ROLE_USER);
    for (Path folder : List.of(work, work.resolve("absent"))) {
      admin.awaitEnd(
          user.submit(
              Client.script(
                      folder,
                      "#SBATCH --mail-type=ALL\necho $KEY $ALLOT_TOKEN script-"
                          + SECRET
                          + "; exit 1")
                  .putEnvironment("KEY", "env-" + SECRET)
                  .addArgs("arg-" + SECRET)));
    }
    String job = cluster.waitingJob(user);
    user.http(
        "PATCH",
        "/v1/jobs/" + job,
        "{\"script\": \"%1$s\", \"environment\": {\"K\": \"%1$s\"}}".formatted(SECRET));
    admin.http(
        "POST",
        "/v1/partitions",
        "{\"name\": \"p\", \"containers\": {\"podTemplate\": \"" + SECRET + "\"}}");
    admin.http("POST", "/v1/managers/none:call", "{\"arguments\": [\"" + SECRET + "\"]}");
    admin.http("POST", "/v1/tokens/" + user.token() + ":revoke", "{}");
    admin.http("GET", "/v1/" + user.token() + "?access_token=" + user.token(), "");
    admin.http("POST", "/v1/jobs", "{\"environment\": {\"K\": \"" + SECRET);
    for (String token :
        List.of(
            user.token() + "x",
            SECRET,
            cluster.provider.token("root"),
            cluster.provider.sign(cluster.provider.claims("ada").audience("wiki")))) {
      assertThat(cluster.with(token).http("GET", "/v1/jobs", "").statusCode()).isEqualTo(401);
    }
    Waiting.await()
        .until(
            () ->
                cluster.log().contains("Notices by mail")
                    && cluster.log().contains("Notices by webhook"));

    String audit = cluster.audit("").toString();
    assertThat(audit).contains("UpdateJob", "script=...", "podTemplate=...", "RevokeToken");
    assertClean(audit + cluster.log() + cluster.up.process.output());
    for (String port : List.of("schedulerMetrics", "nodesMetrics", "accountingMetrics")) {
      Client metrics = new Client("http://" + cluster.address(port), admin.channel(), "");
      assertClean(
          assertThat(metrics.http("GET", "/actuator/prometheus", "").body())
              .contains("allot_build_info")
              .actual());
      assertClean(metrics.http("GET", "/actuator/health", "").body());
    }
  }

  @Test
  void notWhenAServiceCannotStart() throws Exception {
    Path classes = cluster.folder.resolve("classes");
    String file = Starts.class.getName().replace('.', '/') + ".class";
    Files.createDirectories(classes.resolve(file).getParent());
    // Alone, so that the tests' logging set-up is not on the class path.
    Files.write(classes.resolve(file), Resources.toByteArray(Resources.getResource(file)));
    List<String> command =
        List.of(
            Product.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            classes + ":" + Product.HOME.resolve("lib/*"),
            Starts.class.getName(),
            "--allot.notices.smtp=:" + SECRET,
            "--allot.notices.webhook-secrt=" + SECRET,
            "--spring.datasource.url=jdbc:postgresql://127.0.0.1?password=" + SECRET,
            "--spring.datasource.url=" + cluster.databaseUrl + SECRET);
    try (Child starts =
        new Child(
            cluster.folder, Map.of("SPRING_DATASOURCE_URL", TestDatabases.create()), command)) {
      assertThat(starts.awaitExit()).as(starts.output()).isZero();
      assertThat(starts.output())
          .containsSubsequence(
              "allot.notices.smtp is not a valid URI",
              "Unknown settings: allot.notices.webhook-secrt",
              "is not a URL of PostgreSQL",
              "password authentication failed");
      assertClean(starts.output());
    }
  }

  /** Every kind of token is a JSON Web Token, whose parts begin alike. */
  private void assertClean(String text) {
    String password = cluster.databaseUrl.replaceFirst(".*password=", "");
    assertThat(text.lines())
        .noneMatch(
            line ->
                line.contains(SECRET)
                    || line.matches(".*eyJ[\\w-]{16}.*")
                    || (password.length() > 8 && line.contains(password)));
  }
}
