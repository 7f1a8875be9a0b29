package dev.allot.platform.auth.tls;

import dev.allot.platform.auth.tls.CertificateFiles.Content;
import dev.allot.platform.errors.SettingException;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.grpc.util.AdvancedTlsX509TrustManager;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The certificates of a running service. They are reloaded when their files change. If the service
 * has the authority's key, it also renews them in memory. New connections use the current
 * certificate, and open connections are left alone.
 */
public final class Certificates {
  private static final Logger LOG = LoggerFactory.getLogger(Certificates.class);

  final AdvancedTlsX509KeyManager ownKeys = new AdvancedTlsX509KeyManager();
  final AdvancedTlsX509KeyManager publicKeys = new AdvancedTlsX509KeyManager();

  /** Takes a client with any certificate of the authority's. */
  final AdvancedTlsX509TrustManager clients;

  /** Takes a server with a service's certificate for the host that was dialled. */
  final AdvancedTlsX509TrustManager services;

  /** Takes a service under any name, because a replica is known only by its address. */
  final AdvancedTlsX509TrustManager replicas;

  private final CertificateFiles files;
  private final Duration lifetime;
  private final InstantSource clock;
  private final List<Consumer<KeyAndCertificate>> watchers = new ArrayList<>();
  private List<String> texts;
  private volatile Content content;
  private volatile String problem = "";

  /** Throws a {@link SettingException} if the files cannot be used. */
  public Certificates(Path folder, CertificateSettings settings, InstantSource clock)
      throws IOException, GeneralSecurityException {
    this.clock = clock;
    files = new CertificateFiles(folder, settings);
    lifetime = settings.lifetimeOrUsual();
    clients = AdvancedTlsX509TrustManager.newBuilder().build();
    services =
        ofServices(AdvancedTlsX509TrustManager.Verification.CERTIFICATE_AND_HOST_NAME_VERIFICATION);
    replicas = ofServices(AdvancedTlsX509TrustManager.Verification.CERTIFICATE_ONLY_VERIFICATION);
    texts = files.texts();
    content = load();
    install();
  }

  /**
   * Call it every few seconds. Files that cannot be used leave the present certificates in force.
   */
  public synchronized void refresh() {
    try {
      List<String> latest = files.texts();
      if (!latest.equals(texts)) {
        texts = latest;
        content = load();
        problem = "";
        install();
        LOG.info(
            "The certificates were read again. The service's is good until {}.",
            content.own().end());
      } else if (isDue(content)) {
        content = renewed(content);
        install();
      }
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      problem =
          e instanceof SettingException wrong
              ? wrong.getMessage() + " " + wrong.fix()
              : e.toString();
      LOG.warn("The service keeps the certificates that it has. {}", problem);
    }
  }

  /** Why the files are not in use, or empty. */
  public String problem() {
    return problem;
  }

  /** Whether the authority's key is here. */
  public boolean canSign() {
    return content.authority().isPresent();
  }

  /** When the first certificate expires that will not renew itself. */
  public Instant end() {
    Content now = content;
    return Stream.of(
            now.authorities().stream(),
            now.site().map(KeyAndCertificate::certificate).stream(),
            now.authority().isPresent()
                ? Stream.<X509Certificate>empty()
                : Stream.of(now.own().certificate()))
        .flatMap(some -> some)
        .map(certificate -> certificate.getNotAfter().toInstant())
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** The cluster's authorities, in PEM. */
  public String authorities() {
    return KeyAndCertificate.pem(content.authorities().toArray());
  }

  /**
   * What clients of the scheduler must trust, in PEM. Empty if their system's authorities will do.
   */
  public String publicAuthorities() {
    return content.publicAuthorities();
  }

  /** Only if it {@link #canSign}. */
  public X509Certificate sign(CertificateSubject.Node node, PublicKey key) {
    try {
      return content.authority().orElseThrow().node(node, key, clock.instant(), lifetime);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("The authority cannot sign", e);
    }
  }

  /** Returns the public ports' certificate, and tells the watcher of later ones. */
  synchronized KeyAndCertificate watchPublic(Consumer<KeyAndCertificate> watcher) {
    watchers.add(watcher);
    return content.shownInPublic();
  }

  private Content load() throws IOException, GeneralSecurityException {
    Content read = files.read();
    Content fresh = isDue(read) ? renewed(read) : read;
    if (fresh.own().end().isBefore(clock.instant())) {
      throw new SettingException(
          "The service's certificate expired at " + fresh.own().end() + ".",
          "Make a new one with the scheduler's create-certificates command: see docs/running/tls.md.");
    }
    return fresh;
  }

  private boolean isDue(Content some) {
    return some.authority().isPresent()
        && some.own().end().isBefore(clock.instant().plus(lifetime.dividedBy(2)));
  }

  private Content renewed(Content old) throws IOException, GeneralSecurityException {
    KeyAndCertificate next =
        old.authority()
            .orElseThrow()
            .service(CertificateFiles.hosts(old.own().certificate()), clock.instant(), lifetime);
    LOG.info("The service renewed its certificate, until {}.", next.end());
    return old.with(next);
  }

  private void install() throws IOException, GeneralSecurityException {
    for (AdvancedTlsX509TrustManager trust : List.of(clients, services, replicas)) {
      trust.updateTrustCredentials(content.authorities().toArray(X509Certificate[]::new));
    }
    show(ownKeys, content.own());
    show(publicKeys, content.shownInPublic());
    watchers.forEach(watcher -> watcher.accept(content.shownInPublic()));
  }

  private static void show(AdvancedTlsX509KeyManager keys, KeyAndCertificate pair) {
    keys.updateIdentityCredentials(pair.chain().toArray(X509Certificate[]::new), pair.key());
  }

  private static AdvancedTlsX509TrustManager ofServices(
      AdvancedTlsX509TrustManager.Verification verification) throws CertificateException {
    return AdvancedTlsX509TrustManager.newBuilder()
        .setVerification(verification)
        .setSslSocketAndEnginePeerVerifier(new ServiceOnly())
        .build();
  }

  private static final class ServiceOnly
      implements AdvancedTlsX509TrustManager.SslSocketAndEnginePeerVerifier {
    @Override
    public void verifyPeerCertificate(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      verify(chain[0]);
    }

    @Override
    public void verifyPeerCertificate(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      verify(chain[0]);
    }

    private static void verify(X509Certificate certificate) throws CertificateException {
      if (!CertificateSubject.isService(certificate)) {
        throw new CertificateException("The server's certificate is not a service's");
      }
    }
  }
}
