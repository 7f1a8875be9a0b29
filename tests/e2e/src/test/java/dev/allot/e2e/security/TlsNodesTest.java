package dev.allot.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Durations;
import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.CheckSelfRequest;
import dev.allot.api.internal.v1.EnrolmentServiceGrpc;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.JoinRequest;
import dev.allot.api.internal.v1.NoteRevocationsRequest;
import dev.allot.api.internal.v1.RenewRequest;
import dev.allot.api.internal.v1.RevocationServiceGrpc;
import dev.allot.api.internal.v1.SelfCheckServiceGrpc;
import dev.allot.api.v1.AuditRecord;
import dev.allot.api.v1.AuditServiceGrpc;
import dev.allot.api.v1.CertificateServiceGrpc;
import dev.allot.api.v1.CreateJoinTokenRequest;
import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.DeleteNodeRequest;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JoinToken;
import dev.allot.api.v1.ListAuditRecordsRequest;
import dev.allot.api.v1.NodeState;
import dev.allot.api.v1.RevokeNodeRequest;
import dev.allot.api.v1.RevokeTokenRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Token;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.e2e.rig.Product;
import dev.allot.platform.auth.tls.KeyAndCertificate;
import dev.allot.platform.auth.tls.PeerInterceptor;
import dev.allot.standalone.Addresses;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.util.List;
import java.util.UUID;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.boot.ssl.pem.PemContent;

/** How nodes get, renew and lose their certificates, and what those let them do. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TlsNodesTest extends TlsFixture {
  private static String job;
  private static BigInteger firstOfNode;
  private static BigInteger firstOfService;

  @BeforeAll
  static void startJob() throws IOException {
    firstOfNode = read("spool/identity.pem", "spool/identity.pem").certificate().getSerialNumber();
    firstOfService = shown(cluster.addresses().nodes(), "tls/ca.crt");
    job =
        Waiting.await()
            .ignoreExceptions()
            .until(
                () ->
                    admin.submit(
                        Client.script(
                                folder,
                                "#SBATCH -w n1\necho once; "
                                    + Client.untilExists("go")
                                    + "; JAVA_HOME="
                                    + System.getProperty("java.home")
                                    + " "
                                    + Product.HOME
                                    + "/bin/squeue -h -o %T")
                            .setRequestId("tls")),
                _ -> true);
    admin.awaitState(job, JobState.JOB_STATE_RUNNING);
  }

  /** Last, so that the wait for renewals overlaps the other tests. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aJobOutlastsRenewalsAndARestartWithoutATokenAndCallsBack() throws Exception {
    Waiting.await()
        .until(
            () ->
                !read("spool/identity.pem", "spool/identity.pem")
                        .certificate()
                        .getSerialNumber()
                        .equals(firstOfNode)
                    && !shown(cluster.addresses().nodes(), "tls/ca.crt").equals(firstOfService));
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(folder.resolve("spool/identity.pem"))))
        .isEqualTo("rw-------");
    agent.kill();
    agent = agent();
    Files.createFile(folder.resolve("go"));

    assertThat(admin.awaitEnd(job).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(run(url, "site/ca.crt", "allot", "logs", job)).isEqualTo("once\nRUNNING\n");
    assertThat(run(url, "site/ca.crt", "allot", "doctor"))
        .contains("renews its own", "node certificates");

    assertThat(run(url, "site/ca.crt", "allot", "nodes", "revoke", "n1")).contains("Revoked");
    agent.awaitOutput("The certificate of n1 is revoked");
    assertThat(admin.node("n1").getState()).isEqualTo(NodeState.NODE_STATE_NOT_RESPONDING);
    agent.kill();
    Files.writeString(
        folder.resolve("join.token"),
        run(url, "site/ca.crt", "allot", "nodes", "join-token", "n1", "--lifetime", "5m")
            .lines()
            .findFirst()
            .orElseThrow());
    agent = agent("--token-file=join.token");
    Waiting.await().until(() -> admin.node("n1").getState() == NodeState.NODE_STATE_IDLE);
  }

  @Test
  void aJoinTokenGivesEachOfItsNodesOneCertificateAndNothingElse() throws Exception {
    String token = joinToken("a[1-2],n1");
    KeyPair keys = newKeys();
    join(token, "a1", keys);
    join(token, "a1", keys);

    assertThatThrownBy(() -> join(token, "a1", newKeys()))
        .hasMessageContaining("has joined already");
    assertThatThrownBy(() -> join(token, "n1", keys)).hasMessageContaining("has joined already");
    assertThatThrownBy(() -> join(token, "a3", keys)).hasMessageContaining("not for a3");
    assertThatThrownBy(
            () -> join(token, "a2", new KeyPair(newKeys().getPublic(), keys.getPrivate())))
        .hasMessageContaining("signed with its own");
    assertThatThrownBy(() -> join(admin.token(), "a2", keys))
        .hasMessageStartingWith("PERMISSION_DENIED");
    assertThatThrownBy(() -> new Client(url, admin.channel(), token).node("n1"))
        .hasMessageStartingWith("UNAUTHENTICATED");
    assertThatThrownBy(() -> attach(node(null, token), "a2"))
        .hasMessageContaining("needs a node's certificate");

    String brief =
        admin
            .stub(CertificateServiceGrpc::newBlockingStub)
            .createJoinToken(
                CreateJoinTokenRequest.newBuilder()
                    .setNodes("a2")
                    .setLifetime(Durations.fromSeconds(1))
                    .build())
            .getToken();
    Waiting.await()
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> join(brief, "a3", keys))
                    .hasMessageContaining("has expired"));
  }

  @Test
  void aJoinTokenEndsByItsIdOrWithTheTokenThatMadeIt() throws Exception {
    Token maker =
        admin
            .stub(TokenServiceGrpc::newBlockingStub)
            .createToken(
                CreateTokenRequest.newBuilder()
                    .setSubject("installer")
                    .setRole(Role.ROLE_ADMINISTRATOR)
                    .build());
    CreateJoinTokenRequest request = CreateJoinTokenRequest.newBuilder().setNodes("r1").build();
    JoinToken own = admin.stub(CertificateServiceGrpc::newBlockingStub).createJoinToken(request);
    JoinToken made =
        new Client(url, admin.channel(), maker.getToken())
            .stub(CertificateServiceGrpc::newBlockingStub)
            .createJoinToken(request);

    for (String id : List.of(own.getId(), maker.getId())) {
      var _ =
          admin
              .stub(TokenServiceGrpc::newBlockingStub)
              .revokeToken(RevokeTokenRequest.newBuilder().setId(id).build());
    }

    for (JoinToken token : List.of(own, made)) {
      Waiting.await()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> join(token.getToken(), "r2", newKeys()))
                      .hasMessageContaining("was revoked"));
    }
  }

  @Test
  void aNodesCertificateSpeaksForThatNodeAlone() throws Exception {
    KeyAndCertificate own = join(joinToken("b1"), "b1", newKeys());
    String agentToken = admin.as("n1", Role.ROLE_AGENT).token();
    Metadata claim = new Metadata();
    claim.put(
        Metadata.Key.of("allot-node", Metadata.ASCII_STRING_MARSHALLER), UUID.randomUUID() + " n1");
    Client claiming =
        new Client(
            url,
            ClientInterceptors.intercept(
                node(own, "").channel(), MetadataUtils.newAttachHeadersInterceptor(claim)),
            agentToken);

    assertThatThrownBy(() -> attach(claiming, "n1"))
        .hasMessageContaining("is for the node \"b1\", not \"n1\"");
    claim.put(PeerInterceptor.FORWARDED, "1");
    assertThatThrownBy(() -> attach(claiming, "n1")).hasMessageContaining("Only a replica");
    assertThatThrownBy(() -> attach(node(null, agentToken), "n1"))
        .hasMessageContaining("needs a node's certificate");
    assertThatThrownBy(() -> node(own, admin.token()).node("n1"))
        .hasMessageContaining("needs a service's certificate");
    assertThatThrownBy(
            () ->
                node(own, cluster.accounting.token())
                    .stub(SelfCheckServiceGrpc::newBlockingStub)
                    .checkSelf(CheckSelfRequest.getDefaultInstance()))
        .hasMessageContaining("needs a service's certificate");
  }

  @Test
  void deletingANodeEndsItsCertificateAndItsJoinToken() throws Exception {
    String token = joinToken("c1");
    KeyPair keys = newKeys();
    Client old = node(join(token, "c1", keys), "none");
    attach(old, "c1").cancel("It is switched off.", null);
    Waiting.await().until(() -> admin.node("c1").getState() == NodeState.NODE_STATE_NOT_RESPONDING);
    var _ = admin.nodes().deleteNode(DeleteNodeRequest.newBuilder().setName("c1").build());
    RenewRequest renewal =
        RenewRequest.newBuilder().setSigningRequest(signingRequest(keys)).build();

    assertThatThrownBy(() -> attach(old, "c1")).hasMessageContaining("is revoked");
    assertThatThrownBy(() -> old.stub(EnrolmentServiceGrpc::newBlockingStub).renew(renewal))
        .hasMessageContaining("is revoked");
    assertThatThrownBy(() -> join(token, "c1", keys))
        .hasMessageContaining("after this join token was made");
    attach(node(join(joinToken("c1"), "c1", newKeys()), "none"), "c1").cancel("Enough.", null);
    assertThatThrownBy(() -> attach(old, "c1")).hasMessageContaining("is revoked");
  }

  @Test
  void theAuditLogHasTheCallsButNoJoinToken() throws Exception {
    String token = joinToken("d[1-2]");
    join(token, "d1", newKeys());
    CertificateServiceGrpc.CertificateServiceBlockingStub service =
        admin.stub(CertificateServiceGrpc::newBlockingStub);
    var _ = service.revokeNode(RevokeNodeRequest.newBuilder().setName("d1").build());
    assertThatThrownBy(
            () -> service.revokeNode(RevokeNodeRequest.newBuilder().setName(token).build()))
        .hasMessageStartingWith("NOT_FOUND");

    Waiting.await()
        .untilAsserted(
            () -> {
              List<AuditRecord> records =
                  admin
                      .stub(AuditServiceGrpc::newBlockingStub)
                      .listAuditRecords(ListAuditRecordsRequest.getDefaultInstance())
                      .getRecordsList();
              assertThat(records)
                  .map(one -> String.join(" ", one.getAction(), one.getDetail(), one.getOutcome()))
                  .contains(
                      "CreateJoinToken nodes=d[1-2] OK",
                      "RevokeNode name=d1 OK",
                      "RevokeNode name=... NOT_FOUND");
              assertThat(records.toString()).doesNotContain("join_");
            });
  }

  @Test
  void onlyAServiceTellsOfRevokedTokens() throws Exception {
    Client claiming = node(join(joinToken("e1"), "e1", newKeys()), cluster.accounting.token());
    assertThatThrownBy(
            () ->
                claiming
                    .stub(RevocationServiceGrpc::newBlockingStub)
                    .noteRevocations(NoteRevocationsRequest.getDefaultInstance()))
        .hasMessageContaining("needs a service's certificate");

    TokenServiceGrpc.TokenServiceBlockingStub tokens =
        admin.stub(TokenServiceGrpc::newBlockingStub);
    Token agents =
        tokens.createToken(
            CreateTokenRequest.newBuilder().setSubject("e1").setRole(Role.ROLE_AGENT).build());
    var _ = tokens.revokeToken(RevokeTokenRequest.newBuilder().setId(agents.getId()).build());
    Client metrics =
        new Client(
            "http://" + Addresses.local(cluster.addresses().schedulerMetrics()),
            admin.channel(),
            "");
    Waiting.await()
        .untilAsserted(
            () ->
                assertThat(
                        metrics
                            .http("GET", "/actuator/prometheus", "")
                            .body()
                            .lines()
                            .filter(line -> line.contains("NoteRevocations")))
                    .anyMatch(line -> line.contains("\"OK\"")));
  }

  private static KeyAndCertificate join(String token, String name, KeyPair keys) throws Exception {
    JoinRequest request =
        JoinRequest.newBuilder().setNode(name).setSigningRequest(signingRequest(keys)).build();
    return new KeyAndCertificate(
        PemContent.of(
                node(null, token)
                    .stub(EnrolmentServiceGrpc::newBlockingStub)
                    .join(request)
                    .getCertificate())
            .getCertificates(),
        keys.getPrivate());
  }

  private static BlockingClientCall<AttachRequest, AttachResponse> attach(
      Client client, String name) throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> stream =
        client.stub(AgentServiceGrpc::newBlockingV2Stub).attach();
    stream.write(
        AttachRequest.newBuilder()
            .setHello(
                Hello.newBuilder().setNode(name).setSpoolId("spool").setCpus(1).setMemoryMib(1))
            .build());
    assertThat(stream.read().hasWelcome()).isTrue();
    return stream;
  }

  /** A caller of the node service's standby. */
  private static Client node(@Nullable KeyAndCertificate shown, String token) throws IOException {
    return new Client(url, channel(standby, "tls/ca.crt", shown), token);
  }

  private static KeyPair newKeys() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }

  /** It asks to be a service, which must be ignored. */
  private static ByteString signingRequest(KeyPair keys) throws Exception {
    return ByteString.copyFrom(
        new JcaPKCS10CertificationRequestBuilder(
                new X500Principal("CN=allot:service"), keys.getPublic())
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
            .getEncoded());
  }
}
