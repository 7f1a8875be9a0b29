package dev.allot.platform.auth.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import dev.allot.api.internal.v1.CheckSelfRequest;
import dev.allot.api.internal.v1.SelfCheckServiceGrpc;
import dev.allot.api.v1.Severity;
import dev.allot.platform.doctor.CertificateChecks;
import dev.allot.platform.doctor.SelfCheck;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.util.AdvancedTlsX509KeyManager;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.pem.PemContent;

/** Real handshakes between the managers that services use. */
class CertificatesTest {
  private static final Duration YEAR = Duration.ofDays(365);
  private static final List<String> HOST = List.of("127.0.0.1");
  private static final CertificateSettings USUAL = new CertificateSettings(null, null, null);

  @TempDir Path root;
  private final Closer parts = Closer.create();
  private Instant now = Instant.now();
  private CertificateAuthority certificateAuthority;
  private Path folder;

  @BeforeEach
  void create() throws Exception {
    certificateAuthority = CertificateAuthority.create(now);
    folder = files("tls", certificateAuthority, certificateAuthority.service(HOST, now, YEAR));
  }

  @AfterEach
  void close() throws IOException {
    parts.close();
  }

  @Test
  void anInternalCallNeedsAServicesCertificate() throws Exception {
    Certificates own = open(folder, USUAL);
    for (boolean isPublic : List.of(false, true)) {
      String address = serve(own, new ServerKeys(own), isPublic);

      assertThat(check(new Tls(Optional.of(own)).dial(address))).isEqualTo("OK");
      assertThat(check(dial(address, null))).contains("needs a service's certificate");
      assertThat(check(dial(address, node(certificateAuthority))))
          .contains("needs a service's certificate");
      assertThat(check(dial(address, CertificateAuthority.create(now).service(HOST, now, YEAR))))
          .doesNotContain("OK");
    }
  }

  @Test
  void aNodeOrAnotherHostCannotPassForAService() throws Exception {
    Certificates own = open(folder, USUAL);
    Tls tls = new Tls(Optional.of(own));
    String node = serve(own, keys(node(certificateAuthority)), false);
    String elsewhere =
        serve(own, keys(certificateAuthority.service(List.of("other"), now, YEAR)), false);

    assertThat(check(tls.dialReplica(node))).contains("Extended key usage");
    assertThat(check(tls.dial(node))).contains("Extended key usage");
    assertThat(check(tls.dial(elsewhere))).contains("No subject alternative names");
    assertThat(check(tls.dialReplica(elsewhere))).isEqualTo("OK");
  }

  @Test
  void aReplicaIsShownTheClustersCertificateAndOthersTheSites() throws Exception {
    CertificateAuthority site = CertificateAuthority.create(now);
    Path shown = files("site", site, site.service(HOST, now, YEAR));
    Certificates own = open(folder, new CertificateSettings(null, shown.toString(), null));
    String address = serve(own, new ServerKeys(own), true);

    assertThat(check(new Tls(Optional.of(own)).dialReplica(address))).isEqualTo("OK");
    assertThat(check(dial(address, null))).contains("PKIX");
    assertThat(shown.resolve("ca.crt")).hasContent(own.publicAuthorities());
  }

  @Test
  void aNewAuthorityTakesOverWhileTheServerRuns() throws Exception {
    Certificates own = open(folder, USUAL);
    String address = serve(own, new ServerKeys(own), false);
    CertificateAuthority next = CertificateAuthority.create(now);
    Path later = files("next", next, next.service(HOST, now, YEAR));
    Tls newcomer = new Tls(Optional.of(open(later, USUAL)));
    KeyAndCertificate old = certificateAuthority.service(HOST, now, YEAR);

    Files.writeString(
        folder.resolve("ca.crt"),
        KeyAndCertificate.pem(certificateAuthority.own().certificate(), next.own().certificate()));
    Files.copy(
        later.resolve("tls.crt"), folder.resolve("tls.crt"), StandardCopyOption.REPLACE_EXISTING);
    own.refresh();
    assertThat(own.problem()).contains("is not the key of tls.crt");
    assertThat(check(dial(address, old))).isEqualTo("OK");
    assertThat(check(newcomer.dial(address))).contains("PKIX");

    Files.copy(
        later.resolve("tls.key"), folder.resolve("tls.key"), StandardCopyOption.REPLACE_EXISTING);
    own.refresh();
    assertThat(own.problem()).isEmpty();
    assertThat(check(newcomer.dial(address))).isEqualTo("OK");

    Files.writeString(folder.resolve("ca.crt"), KeyAndCertificate.pem(next.own().certificate()));
    own.refresh();
    certificateAuthority = next;
    assertThat(check(dial(address, old))).doesNotContain("OK");
    assertThat(check(newcomer.dial(address))).isEqualTo("OK");
  }

  @Test
  void renewsItselfOnlyWithTheAuthoritysKey() throws Exception {
    Certificates without = open(folder, USUAL);
    certificateAuthority.own().write(folder.resolve("ca.crt"), folder.resolve("ca.key"));
    Certificates with = open(folder, USUAL);
    List<KeyAndCertificate> renewals = new ArrayList<>();
    KeyAndCertificate first = with.watchPublic(renewals::add);

    with.refresh();
    assertThat(renewals).isEmpty();
    now = first.end().minus(Duration.ofDays(20));
    with.refresh();
    with.refresh();

    assertThat(renewals)
        .singleElement()
        .matches(next -> next.end().equals(now.plus(Duration.ofDays(90))));
    assertThat(CertificateFiles.hosts(renewals.getFirst().certificate())).isEqualTo(HOST);
    assertThat(severity(with)).isEqualTo(Severity.SEVERITY_OK);
    assertThat(severity(without)).isEqualTo(Severity.SEVERITY_WARNING);
    now = first.end().plusSeconds(1);
    assertThat(severity(without)).isEqualTo(Severity.SEVERITY_FAILED);
    assertThat(severity(open(folder, USUAL))).isEqualTo(Severity.SEVERITY_OK);
    Files.delete(folder.resolve("ca.key"));
    assertThatThrownBy(() -> open(folder, USUAL)).hasMessageContaining("expired");
  }

  @Test
  void refusesToStartWithFilesThatCannotWork() throws Exception {
    Path ofNode = files("node", certificateAuthority, node(certificateAuthority));
    Path foreign =
        files(
            "foreign",
            certificateAuthority,
            CertificateAuthority.create(now).service(HOST, now, YEAR));
    Files.copy(foreign.resolve("tls.key"), folder.resolve("ca.key"));

    assertThatThrownBy(() -> open(ofNode, USUAL))
        .hasMessageContaining("not a service's certificate");
    assertThatThrownBy(() -> open(foreign, USUAL)).hasMessageContaining("not from an authority");
    assertThatThrownBy(() -> open(folder, USUAL))
        .hasMessageContaining("not the key of an authority");
    assertThatThrownBy(() -> open(root, USUAL)).hasMessageContaining("Cannot read");
  }

  @Test
  void theCommandKeepsItsAuthorityAndItsKeysPrivate() throws Exception {
    Path made = root.resolve("made");
    assertThat(CertificateCommand.run(List.of(made.toString(), "head"))).isZero();
    String first = Files.readString(made.resolve("ca.crt"));
    assertThat(CertificateCommand.run(List.of(made.toString(), "head", "::1"))).isZero();
    assertThat(CertificateCommand.run(List.of(made.toString(), "head:6820"))).isOne();

    assertThat(open(made, USUAL).authorities()).isEqualTo(first);
    assertThat(
            CertificateFiles.hosts(
                PemContent.load(made.resolve("tls.crt")).getCertificates().getFirst()))
        .hasSize(2);
    for (String key : List.of("ca.key", "tls.key")) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(made.resolve(key))))
          .isEqualTo("rw-------");
    }
  }

  private Certificates open(Path files, CertificateSettings settings) throws Exception {
    return new Certificates(files, settings, () -> now);
  }

  private Severity severity(Certificates certificates) {
    return new CertificateChecks(new Tls(Optional.of(certificates)), false, () -> now)
        .run()
        .getFirst()
        .getSeverity();
  }

  private Path files(String name, CertificateAuthority trusted, KeyAndCertificate pair)
      throws IOException {
    Path files = Files.createDirectory(root.resolve(name));
    Files.writeString(files.resolve("ca.crt"), KeyAndCertificate.pem(trusted.own().certificate()));
    pair.write(files.resolve("tls.crt"), files.resolve("tls.key"));
    return files;
  }

  private KeyAndCertificate node(CertificateAuthority signer) throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
    CertificateSubject.Node node = new CertificateSubject.Node("n+1$", UUID.randomUUID());
    X509Certificate certificate = signer.node(node, keys.getPublic(), now, YEAR);
    assertThat(CertificateSubject.of(certificate)).contains(node);
    return new KeyAndCertificate(List.of(certificate), keys.getPrivate());
  }

  private static KeyManager keys(KeyAndCertificate pair) {
    AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
    keys.updateIdentityCredentials(new X509Certificate[] {pair.certificate()}, pair.key());
    return keys;
  }

  private String serve(Certificates own, KeyManager keys, boolean isPublic) throws IOException {
    Server server =
        NettyServerBuilder.forAddress(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
                TlsServerCredentials.newBuilder()
                    .keyManager(keys)
                    .trustManager(own.clients)
                    .clientAuth(TlsServerCredentials.ClientAuth.OPTIONAL)
                    .build())
            .addService(new SelfCheck("test", List.of(), () -> now))
            .intercept(new PeerInterceptor(isPublic, () -> now))
            .build()
            .start();
    parts.register(server::shutdownNow);
    return "127.0.0.1:" + server.getPort();
  }

  private ManagedChannelBuilder<?> dial(String address, @Nullable KeyAndCertificate shown)
      throws IOException {
    TlsChannelCredentials.Builder credentials =
        TlsChannelCredentials.newBuilder()
            .trustManager(
                new ByteArrayInputStream(
                    KeyAndCertificate.pem(certificateAuthority.own().certificate())
                        .getBytes(UTF_8)));
    return Grpc.newChannelBuilder(
        address, (shown == null ? credentials : credentials.keyManager(keys(shown))).build());
  }

  /** "OK", or the failure with its causes. */
  private static String check(ManagedChannelBuilder<?> builder) {
    ManagedChannel channel = builder.build();
    try {
      var _ =
          SelfCheckServiceGrpc.newBlockingStub(channel)
              .checkSelf(CheckSelfRequest.getDefaultInstance());
      return "OK";
    } catch (StatusRuntimeException failure) {
      return Throwables.getCausalChain(failure).toString();
    } finally {
      channel.shutdownNow();
    }
  }
}
