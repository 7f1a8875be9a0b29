package dev.allot.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import dev.allot.api.v1.CertificateServiceGrpc;
import dev.allot.api.v1.CreateJoinTokenRequest;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.platform.auth.tls.CertificateAuthority;
import dev.allot.platform.auth.tls.KeyAndCertificate;
import dev.allot.standalone.Addresses;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.SuiteCleanup;
import dev.allot.testing.Waiting;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import io.grpc.util.AdvancedTlsX509KeyManager;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.springframework.boot.ssl.pem.PemContent;

/**
 * One cluster for all its subclasses: a scheduler with the site's own certificate, two node
 * services, and the agent of n1, which dials the standby. The cluster's certificates last 30 s.
 */
@Tag("faults")
abstract class TlsFixture {
  private static final Closer PARTS = Closer.create();
  private static final List<String> HOSTS =
      List.of("127.0.0.1", SeparateCluster.SECOND_HOST, "nodes");

  static Path folder;
  static SeparateCluster cluster;
  private static CertificateAuthority site;
  static Client admin;
  static Child agent;
  static String url;
  static String standby;

  @BeforeAll
  static void start() throws Exception {
    if (folder != null) {
      return;
    }
    SuiteCleanup.closeAtExit(PARTS);
    folder = Scratch.folder("tls");
    cluster = new SeparateCluster(folder);
    PARTS.register(cluster::close);
    Child made = launch("scheduler-service", "create-certificates", "tls", "nodes");
    assertThat(made.awaitExit()).as(made.output()).isZero();
    // It has run out, so each service must begin by renewing it.
    new CertificateAuthority(read("tls/ca.crt", "tls/ca.key"))
        .service(HOSTS, Instant.now(), Duration.ZERO)
        .write(folder.resolve("tls/tls.crt"), folder.resolve("tls/tls.key"));
    site = CertificateAuthority.create(Instant.now());
    Files.writeString(
        Files.createDirectory(folder.resolve("site")).resolve("ca.crt"),
        KeyAndCertificate.pem(site.own().certificate()));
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
    Waiting.await()
        .until(
            () ->
                admin
                    .nodes()
                    .listNodes(ListNodesRequest.getDefaultInstance())
                    .getNodesList()
                    .stream()
                    .anyMatch(node -> node.getName().equals("n1")));
  }

  static String joinToken(String nodes) {
    return admin
        .stub(CertificateServiceGrpc::newBlockingStub)
        .createJoinToken(CreateJoinTokenRequest.newBuilder().setNodes(nodes).build())
        .getToken();
  }

  static ManagedChannel channel(String address, String authority, @Nullable KeyAndCertificate shown)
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

  static BigInteger replaceSiteCertificate() throws Exception {
    KeyAndCertificate pair =
        site.service(List.of("127.0.0.1"), Instant.now(), Duration.ofDays(365));
    pair.write(folder.resolve("site/tls.crt"), folder.resolve("site/tls.key"));
    return pair.certificate().getSerialNumber();
  }

  static KeyAndCertificate read(String certificate, String key) throws IOException {
    return new KeyAndCertificate(
        PemContent.load(folder.resolve(certificate)).getCertificates(),
        PemContent.load(folder.resolve(key)).getPrivateKey());
  }

  /** The serial number of the certificate that a port shows now. */
  static BigInteger shown(int port, String authority) throws IOException {
    try (SSLSocket socket =
        (SSLSocket)
            Client.trusting(folder.resolve(authority))
                .getSocketFactory()
                .createSocket("127.0.0.1", port)) {
      socket.startHandshake();
      return ((X509Certificate) socket.getSession().getPeerCertificates()[0]).getSerialNumber();
    }
  }

  static Child agent(String... more) throws IOException {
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

  static Child launch(String module, String... args) throws IOException {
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

  static String run(String address, String authority, String... words) throws IOException {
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
