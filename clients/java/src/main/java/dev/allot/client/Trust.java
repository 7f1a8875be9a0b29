package dev.allot.client;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateNotYetValidException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose certificates a client accepts at an https address, and explains a failed handshake.
 */
public final class Trust {
  private record Trusted(String file, String given) {}

  private final String file;

  /**
   * The JDK reuses a connection only for the same socket factory, so the factories are kept, by the
   * certificates that they trust.
   */
  private static final Map<Trusted, SSLSocketFactory> FACTORIES = new ConcurrentHashMap<>();

  private Trust(String file) {
    this.file = file;
  }

  /** Trusts the authorities that the JDK trusts. */
  public static Trust system() {
    return new Trust("");
  }

  /** Trusts only the authorities in a PEM file. It is read for each call, so it may be replaced. */
  public static Trust file(String path) {
    return new Trust(path);
  }

  /**
   * Sets up a connection that is not yet open.
   *
   * @param given the authorities in PEM that the cluster gave to a job or a login node, or empty.
   *     The system's are trusted along with them, since the URL may be that of a proxy.
   */
  void applyTo(HttpURLConnection connection, String given) {
    String text = read(file, given);
    if (file.isEmpty() && given.isEmpty()) {
      return;
    }
    ((HttpsURLConnection) connection)
        .setSSLSocketFactory(
            FACTORIES.computeIfAbsent(new Trusted(text, given), _ -> sockets(text, given)));
  }

  private SSLSocketFactory sockets(String text, String given) {
    try {
      List<Certificate> authorities = new ArrayList<>(parse(text));
      if (!given.isEmpty()) {
        authorities.addAll(parse(given));
        authorities.addAll(
            List.of(
                ((X509TrustManager) trusting(null).getTrustManagers()[0]).getAcceptedIssuers()));
      }
      return sockets(authorities);
    } catch (IOException | GeneralSecurityException e) {
      throw new ClientException(
          (file.isEmpty() ? "ALLOT_CA" : "ALLOT_CA_FILE")
              + " does not hold certificates in PEM ("
              + e.getMessage()
              + "); ask your administrator for the cluster's ca.crt");
    }
  }

  /** Explains a failure that trying again cannot mend. Empty if the handshake merely broke off. */
  static Optional<String> refusal(String url, SSLException failure) {
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    String detail = String.valueOf(causes.getLast().getMessage());
    if (causes.getLast() instanceof CertificateExpiredException
        || causes.getLast() instanceof CertificateNotYetValidException) {
      return Optional.of(
          "the certificate of %s is out of date (%s); check this machine's clock, or tell an administrator"
              .formatted(url, detail));
    }
    if (causes.stream()
        .anyMatch(
            cause ->
                cause instanceof CertPathBuilderException
                    || cause instanceof CertPathValidatorException)) {
      return Optional.of(
          "the certificate of "
              + url
              + " is not from a trusted authority; set ALLOT_CA_FILE to the cluster's ca.crt");
    }
    if (causes.getLast() instanceof CertificateException) {
      return Optional.of(
          detail.startsWith("No ")
              ? "the certificate of %s is for another name (%s); use a name in ALLOT_URL that it has"
                  .formatted(url, detail)
              : "the certificate of %s is not good (%s); tell an administrator"
                  .formatted(url, detail));
    }
    if (detail.contains("unrecognized SSL message")) {
      return Optional.of(url + " does not serve TLS; check ALLOT_URL");
    }
    return detail.contains("Received fatal alert")
        ? Optional.of("no secure connection to " + url + ": " + detail)
        : Optional.empty();
  }

  private static String read(String file, String given) {
    // A job inherits the variable from its submitter, whose file may not be on this node.
    if (file.isEmpty() || (!given.isEmpty() && !Files.isReadable(Path.of(file)))) {
      return "";
    }
    try {
      return Files.readString(Path.of(file), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new ClientException(
          "cannot read ALLOT_CA_FILE (" + e + "); set it to the cluster's ca.crt");
    }
  }

  private static Collection<? extends Certificate> parse(String text) throws CertificateException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificates(new ByteArrayInputStream(text.getBytes(StandardCharsets.ISO_8859_1)));
  }

  private static SSLSocketFactory sockets(List<Certificate> authorities)
      throws IOException, GeneralSecurityException {
    if (authorities.isEmpty()) {
      throw new CertificateException("it is empty");
    }
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (Certificate authority : authorities) {
      store.setCertificateEntry(Integer.toString(store.size()), authority);
    }
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trusting(store).getTrustManagers(), null);
    return context.getSocketFactory();
  }

  /** The system's authorities, when given no store. */
  private static TrustManagerFactory trusting(@Nullable KeyStore store)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory;
  }
}
