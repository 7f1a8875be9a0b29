package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Closer;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Durations;
import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.CheckSelfRequest;
import dev.allot.api.internal.v1.EnrolmentServiceGrpc;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.JoinRequest;
import dev.allot.api.internal.v1.RenewRequest;
import dev.allot.api.internal.v1.SelfCheckServiceGrpc;
import dev.allot.api.v1.CertificateServiceGrpc;
import dev.allot.api.v1.CreateJoinTokenRequest;
import dev.allot.api.v1.DeleteNodeRequest;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.NodeState;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Client;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.e2e.rig.Waiting;
import dev.allot.platform.lease.LeaderRoute;
import dev.allot.platform.tls.Authority;
import dev.allot.platform.tls.Certified;
import dev.allot.standalone.Addresses;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.MetadataUtils;
import io.grpc.util.AdvancedTlsX509KeyManager;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.boot.ssl.pem.PemContent;

/**
 * A scheduler with the site's own certificate, two node services and an agent that dials the
 * standby. The cluster's certificates last 30 s.
 */
@Tag("faults")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TlsTest {
  private static final Closer PARTS = Closer.create();
  private static final List<String> HOSTS =
      List.of("127.0.0.1", SeparateCluster.SECOND_HOST, "nodes");

  private static Path folder;
  private static SeparateCluster cluster;
  private static Authority site;
  private static Client admin;
  private static Child agent;
  private static String url;
  private static String standby;
  private static String job;
  private static BigInteger firstOfNode;
  private static BigInteger firstOfService;

  @BeforeAll
  static void start() throws Exception {
    folder = Product.scratch("tls");
    cluster = new SeparateCluster(folder);
    PARTS.register(cluster::close);
    Child made = launch("scheduler-service", "create-certificates", "tls", "nodes");
    assertThat(made.awaitExit()).as(made.output()).isZero();
    // It has run out, so each service must begin by renewing it.
    new Authority(read("tls/ca.crt", "tls/ca.key"))
        .service(HOSTS, Instant.now(), Duration.ZERO)
        .write(folder.resolve("tls/tls.crt"), folder.resolve("tls/tls.key"));
    site = Authority.create(Instant.now());
    Files.writeString(
        Files.createDirectory(folder.resolve("site")).resolve("ca.crt"),
        Certified.pem(site.own().certificate()));
    replaceSiteCertificate();

    url = cluster.addresses().url().replace("http:", "https:");
    standby = SeparateCluster.SECOND_HOST + ":" + cluster.addresses().nodes();
    for (String part : List.of("node", "scheduler")) {
      cluster.addArguments(part, "--allot.auth.tls=tls", "--allot.certificates.lifetime=30s");
    }
    cluster.addReplicas();
    cluster.addArguments("scheduler", "--allot.certificates.public-folder=site");
    cluster.replaceArgument("scheduler", cluster.addresses().url(), url);
    cluster.start("node");
    cluster.start("scheduler");
    cluster.awaitOutput("node", "This node service leads");
    cluster.start("node-2");
    ManagedChannel channel =
        channel(Addresses.local(cluster.addresses().grpc()), "site/ca.crt", null);
    admin = new Client(url, channel, cluster.admin.token());
    Files.writeString(
        folder.resolve("join.token"),
        Waiting.await()
            .until(
                () -> {
                  channel.resetConnectBackoff();
                  return joinToken("n[1-2]");
                },
                _ -> true));
    agent = agent("--token-file=join.token");
    agent.awaitOutput("n1 has joined");
    Files.delete(folder.resolve("join.token"));
    firstOfNode = read("spool/identity.pem", "spool/identity.pem").certificate().getSerialNumber();
    firstOfService = shown(cluster.addresses().nodes(), "tls/ca.crt");
    Waiting.await()
        .until(
            () ->
                admin
                    .nodes()
                    .listNodes(ListNodesRequest.getDefaultInstance())
                    .getNodesList()
                    .stream()
                    .anyMatch(node -> node.getName().equals("n1")));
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

  @AfterAll
  static void stop() throws IOException {
    PARTS.close();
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
  void commandsSayWhatIsWrongWithACertificate() throws IOException {
    assertThat(run(url, "tls/ca.crt", "sinfo"))
        .contains("not from a trusted authority; set ALLOT_CA_FILE");
    assertThat(run(url.replace("127.0.0.1", "localhost"), "site/ca.crt", "sinfo"))
        .contains("is for another name");
    assertThat(run(cluster.addresses().url(), "", "sinfo")).contains("begin ALLOT_URL with https:");
    assertThat(
            run(
                "https://" + Addresses.local(cluster.addresses().schedulerMetrics()),
                "site/ca.crt",
                "sinfo"))
        .contains("does not serve TLS");
  }

  @Test
  void aLoginNodeTellsItsCommandsWhomToTrust() throws IOException {
    Files.writeString(folder.resolve("login.token"), admin.as("login1", Role.ROLE_LOGIN).token());
    Path socket = Files.createTempDirectory("login").resolve("socket");
    try (Child login =
        launch(
            "agent",
            "login",
            "--scheduler=" + Addresses.local(cluster.addresses().grpc()),
            "--token-file=login.token",
            "--ca-file=site/ca.crt",
            "--socket=" + socket)) {
      login.awaitOutput("Vouching at");
      Child command =
          new Child(
              folder,
              Map.of(
                  "ALLOT_LOGIN_SOCKET",
                  socket.toString(),
                  "JAVA_HOME",
                  System.getProperty("java.home")),
              List.of(Product.HOME + "/bin/sinfo"));
      assertThat(command.awaitExit()).as(command.output()).isZero();
    } finally {
      Files.deleteIfExists(socket);
    }
  }

  @Test
  void bothPublicPortsTakeUpANewCertificate() throws Exception {
    BigInteger next = replaceSiteCertificate();

    for (int port : List.of(cluster.addresses().http(), cluster.addresses().grpc())) {
      Waiting.await().until(() -> shown(port, "site/ca.crt").equals(next));
    }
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
  void aNodesCertificateSpeaksForThatNodeAlone() throws Exception {
    Certified own = join(joinToken("b1"), "b1", newKeys());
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
    claim.put(LeaderRoute.FORWARDED, "1");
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

  private static String joinToken(String nodes) {
    return admin
        .stub(CertificateServiceGrpc::newBlockingStub)
        .createJoinToken(CreateJoinTokenRequest.newBuilder().setNodes(nodes).build())
        .getToken();
  }

  private static Certified join(String token, String name, KeyPair keys) throws Exception {
    JoinRequest request =
        JoinRequest.newBuilder().setNode(name).setSigningRequest(signingRequest(keys)).build();
    return new Certified(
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
  private static Client node(@Nullable Certified shown, String token) throws IOException {
    return new Client(url, channel(standby, "tls/ca.crt", shown), token);
  }

  private static ManagedChannel channel(String address, String authority, @Nullable Certified shown)
      throws IOException {
    TlsChannelCredentials.Builder credentials =
        TlsChannelCredentials.newBuilder().trustManager(folder.resolve(authority).toFile());
    if (shown != null) {
      AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
      keys.updateIdentityCredentials(new X509Certificate[] {shown.certificate()}, shown.key());
      credentials.keyManager(keys);
    }
    ManagedChannel channel = Grpc.newChannelBuilder(address, credentials.build()).build();
    PARTS.register(channel::shutdownNow);
    return channel;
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

  private static BigInteger replaceSiteCertificate() throws Exception {
    Certified pair = site.service(List.of("127.0.0.1"), Instant.now(), Duration.ofDays(365));
    pair.write(folder.resolve("site/tls.crt"), folder.resolve("site/tls.key"));
    return pair.certificate().getSerialNumber();
  }

  private static Certified read(String certificate, String key) throws IOException {
    return new Certified(
        PemContent.load(folder.resolve(certificate)).getCertificates(),
        PemContent.load(folder.resolve(key)).getPrivateKey());
  }

  /** The serial number of the certificate that a port shows now. */
  private static BigInteger shown(int port, String authority) throws IOException {
    try (SSLSocket socket =
        (SSLSocket)
            Client.trusting(folder.resolve(authority))
                .getSocketFactory()
                .createSocket("127.0.0.1", port)) {
      socket.startHandshake();
      return ((X509Certificate) socket.getSession().getPeerCertificates()[0]).getSerialNumber();
    }
  }

  private static Child agent(String... more) throws IOException {
    return launch(
        "agent",
        Stream.concat(
                Stream.of(
                    "--node=n1",
                    "--node-service=" + standby,
                    "--ca-file=tls/ca.crt",
                    "--spool=spool",
                    "--allow-root"),
                Stream.of(more))
            .toArray(String[]::new));
  }

  private static Child launch(String module, String... args) throws IOException {
    Path jar = Product.find(Product.ROOT.resolve(module + "/target"), "allot-*-exec.jar");
    Child child =
        new Child(
            folder,
            Map.of(),
            Stream.concat(
                    Stream.of(
                        Product.JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-jar",
                        jar.toString()),
                    Stream.of(args))
                .toList());
    PARTS.register(child::kill);
    return child;
  }

  private static String run(String address, String authority, String... words) throws IOException {
    List<String> command = new ArrayList<>(List.of(words));
    command.set(0, Product.HOME + "/bin/" + words[0]);
    Child child =
        new Child(
            folder,
            Map.of(
                "ALLOT_URL",
                address,
                "ALLOT_TOKEN",
                admin.token(),
                "ALLOT_CA_FILE",
                authority,
                "JAVA_HOME",
                System.getProperty("java.home")),
            command);
    child.awaitExit();
    return child.output();
  }
}
