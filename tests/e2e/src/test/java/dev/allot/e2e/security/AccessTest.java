package dev.allot.e2e.security;

import static dev.allot.e2e.security.SecuredCluster.actingFor;
import static dev.allot.e2e.security.SecuredCluster.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.v1.AccountServiceGrpc;
import dev.allot.api.v1.Identity;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListAuditEntriesRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.WatchJobsRequest;
import dev.allot.e2e.rig.Product;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import io.grpc.ManagedChannel;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The provider's tokens, revocations, portals and the audit log, before RolesTest floods that. */
@Order(1)
class AccessTest {
  private final SecuredCluster cluster = SecuredCluster.shared();
  private final Client admin = cluster.admin;

  @Test
  void theProvidersTokensReachAllThreeServices() throws Exception {
    Client operator = cluster.with(cluster.provider.token("olga", "ops"));
    operator.call("POST", "nodes/n1:drain", "{'reason': 'fan'}");
    assertThat(operator.node("n1").getDrain().getUser()).isEqualTo("olga");
    operator.call("POST", "nodes/n1:resume", "{}");
    cluster
        .with(cluster.provider.token("ann", "wheel"))
        .call("POST", "accounts/lab/members", "{'user': 'uma'}");

    Client user = cluster.with(cluster.provider.token("uma"));
    String job = cluster.waitingJob(user);
    assertThat(cluster.allot(user, "squeue --me -h -o %i,%u; allot whoami"))
        .contains(job + ",uma", "oidc:sub-uma");
    assertThat(cluster.story("olga")).containsExactly("DrainNode n1 OK", "ResumeNode n1 OK");
    assertThat(
            admin
                .stub(AccountServiceGrpc::newBlockingStub)
                .listAuditEntries(ListAuditEntriesRequest.newBuilder().setActor("ann").build())
                .getEntries(0)
                .getCaller())
        .isEqualTo(cluster.audit("ann").getFirst().getCaller())
        .extracting(Identity::getCredentialId)
        .isEqualTo("sub-ann");
  }

  @Test
  void aRevocationEndsATokenItsDescendantsAndTheirStreams() throws Exception {
    Client first = admin.as("rita", Role.ROLE_USER);
    Client third = first.as("rita", Role.ROLE_USER).as("rita", Role.ROLE_USER);
    Client spared = admin.as("rita", Role.ROLE_USER);
    String id = identity(first).getCredentialId();
    third.call("GET", "usage", "");
    HttpRequest watch =
        HttpRequest.newBuilder(URI.create(admin.url() + "/v1/jobs:watch"))
            .header("Authorization", "Bearer " + third.token())
            .build();
    try (HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      Stream<String> events = http.send(watch, HttpResponse.BodyHandlers.ofLines()).body();

      assertThat(cluster.allot(spared, "allot token revoke " + id + "; allot token list"))
          .contains("and 2 made with it", identity(spared).getCredentialId())
          .doesNotContain(id);

      assertThat(CompletableFuture.supplyAsync(events::toList))
          .succeedsWithin(Waiting.PATIENCE)
          .asString()
          .contains("was revoked");
    }
    assertShutOut("was revoked", first, third);
    assertThat(third.http("GET", "/v1/usage", "").statusCode()).isEqualTo(401);
  }

  @Test
  void revokingANodesTokenEndsItsStreamAndWhatItVouchedFor() throws Exception {
    Client maker = admin.as("maker", Role.ROLE_ADMINISTRATOR);
    Client vouched = cluster.vouched(maker.as("login9", Role.ROLE_LOGIN), "vera");
    ManagedChannel nodes = cluster.dial("nodes");
    Client agent = new Client("", nodes, maker.as("n9", Role.ROLE_AGENT).token());
    var stream = agent.stub(AgentServiceGrpc::newBlockingV2Stub).sendOutput();
    vouched.call("GET", "jobs", "");

    admin.call("POST", "tokens/" + identity(maker).getCredentialId() + ":revoke", "{}");

    assertShutOut("was revoked", vouched);
    assertThatThrownBy(stream::read).hasMessageContaining("was revoked");
    assertThatThrownBy(() -> agent.stub(AgentServiceGrpc::newBlockingV2Stub).attach().read())
        .hasMessageContaining("was revoked");
    nodes.shutdownNow();
  }

  @Test
  void disablingAUserStopsEveryCredentialAndHoldsTheirJobs() throws Exception {
    admin.call("POST", "accounts/lab/members", "{'user': 'dora'}");
    admin.call("PUT", "grants/gate", "{'allUsers': true}");
    Client login = admin.as("login1", Role.ROLE_LOGIN);
    Client portal = actingFor(admin.as("gate", Role.ROLE_PORTAL), "dora");
    Client[] own = {
      admin.as("dora", Role.ROLE_USER),
      cluster.vouched(login, "dora"),
      cluster.with(cluster.provider.token("dora"))
    };
    String job = cluster.waitingJob(portal);

    assertThat(cluster.allot(admin, "allot users disable dora --reason=left; allot users disabled"))
        .containsPattern("dora .* chief +left");

    assertShutOut("is disabled", own);
    assertShutOut("is disabled", portal, cluster.with(cluster.provider.token("dora", "admins")));
    assertThatThrownBy(() -> cluster.vouched(login, "dora")).hasMessageContaining("is disabled");
    assertThatThrownBy(() -> admin.as("dora", Role.ROLE_USER)).hasMessageContaining("is disabled");
    assertThatThrownBy(() -> admin.call("POST", "jobs/" + job + ":release", "{}"))
        .hasMessageContaining("owner is disabled");

    admin.call("POST", "users/dora:enable", "{}");

    assertShutOut("was revoked", own);
    assertThat(portal.job(job).getReason()).isEqualTo("JobHeldAdmin");
    cluster.vouched(login, "dora").call("GET", "jobs", "");
    admin.call("POST", "jobs/" + job + ":release", "{}");
  }

  @Test
  void aDisablingThatAnotherReplicaOnlyStoredIsCarriedOut(@TempDir Path work) throws Exception {
    String job =
        admin
            .as(Product.USER, Role.ROLE_USER)
            .submit(Client.script(work, "echo $ALLOT_TOKEN >t; mv t token; sleep 200"));
    Client ofJob =
        cluster.with(
            Waiting.await()
                .until(() -> Files.readString(work.resolve("token")), _ -> true)
                .strip());
    ofJob.call("GET", "usage", "");
    String waiting = cluster.waitingJob(ofJob);

    sql(
        "INSERT INTO standings VALUES ('"
            + Product.USER
            + "', 0, ''); UPDATE access_version SET version = version + 1");

    Waiting.await().until(() -> admin.job(waiting).getReason().equals("JobHeldAdmin"));
    assertShutOut("is disabled", ofJob);
    assertThat(admin.job(job).getState()).isEqualTo(JobState.JOB_STATE_RUNNING);
    admin.call("POST", "jobs/" + job + ":requeue", "{}");
    assertThat(admin.awaitState(job, JobState.JOB_STATE_PENDING).getReason())
        .isEqualTo("JobHeldAdmin");
    admin.call("POST", "users/" + Product.USER + ":enable", "{}");
  }

  @Test
  void withoutTheirTablesCallsAreStillCheckedAndNoChangeGoesUnrecorded() throws Exception {
    Client good = admin.as("gus", Role.ROLE_USER);
    Client revoked = admin.as("rex", Role.ROLE_USER);
    admin.call("POST", "users/rex:revokeTokens", "{}");
    sql(
        "ALTER TABLE access_version RENAME TO away1; ALTER TABLE tokens RENAME TO away2; ALTER TABLE audit RENAME TO away3");
    try {
      Waiting.await().until(() -> cluster.log().contains("revocations last read"));
      good.call("GET", "usage", "");
      assertShutOut("was revoked", revoked);
      Waiting.await().until(() -> cluster.log().contains("until the audit log can be written"));
      assertThatThrownBy(() -> admin.call("POST", "qos", "{'name': 'unseen'}"))
          .hasMessageContaining("UNAVAILABLE");
    } finally {
      sql(
          "ALTER TABLE away1 RENAME TO access_version; ALTER TABLE away2 RENAME TO tokens; ALTER TABLE away3 RENAME TO audit");
    }
    Waiting.await().until(() -> cluster.story("rex").contains("GetIdentity  UNAUTHENTICATED"));
    assertThat(admin.call("GET", "qos", "")).doesNotContain("unseen");
  }

  @Test
  void anEmergencyTokenNeedsNoProviderIsMarkedAndCanBeRevoked() throws Exception {
    Client used = cluster.emergency("glass");
    Client unused = cluster.emergency("glass");
    cluster.provider.down = true;
    try {
      used.call("POST", "qos", "{'name': 'rescue'}");
    } finally {
      cluster.provider.down = false;
    }
    String id = identity(used).getCredentialId();
    assertThat(cluster.allot(admin, "allot audit --kind emergency --target rescue"))
        .containsPattern("glass .* emergency:" + id + " +CreateQos +rescue +OK");

    admin.call("POST", "tokens/" + id + ":revoke", "{}");
    assertShutOut("was revoked", used);
    admin.call("POST", "users/glass:revokeTokens", "{}");
    assertShutOut("was revoked", unused);
    cluster.emergency("glass").call("GET", "jobs", "");
  }

  @Test
  void aPortalActsOnlyUnderItsGrantAndTheLogNamesBoth() throws Exception {
    Client portal = admin.as("web", Role.ROLE_PORTAL);
    Client forOwner = actingFor(portal, "owner");
    assertShutOut("no grant", forOwner);
    assertThat(cluster.allot(admin, "allot portal grant web owner; allot portal"))
        .containsPattern("web +owner");

    String job = cluster.waitingJob(forOwner);
    HttpRequest cancel =
        HttpRequest.newBuilder(URI.create(admin.url() + "/v1/jobs/" + job + ":cancel"))
            .header("Authorization", "Bearer " + portal.token())
            .header("Allot-User", "owner")
            .POST(HttpRequest.BodyPublishers.ofString("{}"))
            .build();
    try (HttpClient http = HttpClient.newHttpClient()) {
      assertThat(http.send(cancel, HttpResponse.BodyHandlers.ofString()).body())
          .contains("JOB_STATE_CANCELLED");
    }

    assertThat(cluster.story("web"))
        .containsExactly(
            "GetIdentity  PERMISSION_DENIED",
            "SubmitJob " + job + " OK",
            "CancelJob " + job + " OK");
    assertThat(cluster.audit("web"))
        .map(record -> record.getCaller().getPortal() + " for " + record.getCaller().getName())
        .containsOnly("web for owner");
    assertShutOut("no grant", actingFor(portal, "pi"));
    assertShutOut("Only a portal", actingFor(admin, "owner"));
    admin.call("PUT", "grants/web", "{'allUsers': true}");
    assertShutOut("no grant", actingFor(portal, "root"));
    Iterator<JobEvent> watch =
        forOwner.jobs().watchJobs(WatchJobsRequest.newBuilder().setCursor("0").build());
    assertThat(watch).hasNext();
    admin.call("DELETE", "grants/web", "");
    assertThatThrownBy(() -> watch.forEachRemaining(_ -> {})).hasMessageContaining("no grant");
  }

  @Test
  void aFloodOfRefusalsIsBoundedAndHidesNoChange() throws Exception {
    Client flooder = admin.as("flo", Role.ROLE_USER);
    for (int i = 0; i < 150; i++) {
      assertThat(
              flooder
                  .http(
                      "POST",
                      i % 2 == 0 ? "/v1/qos" : "/v1/tokens",
                      i % 2 == 0 ? "{}" : "{\"subject\": \"pi\"}")
                  .statusCode())
          .isEqualTo(403);
    }
    String made = identity(flooder.as("flo", Role.ROLE_USER)).getCredentialId();

    // The flood may span two of the log's minutes.
    assertThat(cluster.story("flo"))
        .hasSizeLessThanOrEqualTo(122)
        .contains("CreateToken " + made + " OK")
        .noneMatch(line -> line.endsWith("UNKNOWN"));
  }

  private void sql(String statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(cluster.databaseUrl);
        Statement statement = connection.createStatement()) {
      statement.execute("SET search_path = scheduler; " + statements);
    }
  }

  private static void assertShutOut(String why, Client... clients) {
    for (Client client : clients) {
      assertThatThrownBy(() -> identity(client)).hasMessageContaining(why);
    }
  }
}
