package dev.allot.platform.auth;

import dev.allot.platform.errors.SettingException;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannelBuilder;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.pem.PemContent;

/** How a service dials others: with the cluster's certificate authority, or in plain text. */
public final class Tls {
  public static final String AUTHORITY = "ca.crt";
  public static final String CERTIFICATE = "tls.crt";
  public static final String KEY = "tls.key";
  private static final int DNS_NAME = 2;
  private static final int KEEPALIVE_SECONDS = 10;
  private static final int MAX_MESSAGE_BYTES = 32 << 20;

  private final @Nullable Path folder;

  public Tls(AuthSettings settings) {
    folder = settings.tls() == null ? null : Path.of(settings.tls());
  }

  /** The address is HOST:PORT, and the server's certificate must name the host. */
  public ManagedChannelBuilder<?> dial(String address) {
    return Grpc.newChannelBuilder("dns:///" + address, credentials())
        .disableServiceConfigLookUp()
        .keepAliveTime(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .keepAliveTimeout(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .maxInboundMessageSize(MAX_MESSAGE_BYTES);
  }

  /** A replica is known by its address, and shows the name that this service's certificate has. */
  public ManagedChannelBuilder<?> dialReplica(String address) {
    ManagedChannelBuilder<?> builder = dial(address);
    certificate(CERTIFICATE).flatMap(Tls::firstName).ifPresent(builder::overrideAuthority);
    return builder;
  }

  /** Empty without TLS. */
  public Optional<X509Certificate> certificate(String file) {
    try {
      return folder == null
          ? Optional.empty()
          : Optional.of(PemContent.load(folder.resolve(file)).getCertificates().getFirst());
    } catch (IOException | IllegalStateException e) {
      throw unusable(e);
    }
  }

  private ChannelCredentials credentials() {
    try {
      return folder == null
          ? InsecureChannelCredentials.create()
          : TlsChannelCredentials.newBuilder()
              .trustManager(folder.resolve(AUTHORITY).toFile())
              .build();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private static Optional<String> firstName(X509Certificate certificate) {
    try {
      return Stream.ofNullable(certificate.getSubjectAlternativeNames())
          .flatMap(Collection::stream)
          .filter(name -> Objects.equals(name.getFirst(), DNS_NAME))
          .map(name -> String.valueOf(name.get(1)))
          .findFirst();
    } catch (CertificateParsingException e) {
      throw unusable(e);
    }
  }

  private static SettingException unusable(Exception cause) {
    return new SettingException(
        "Cannot read the certificates (" + cause + ").",
        "Put ca.crt, tls.crt and tls.key, in PEM, in the folder that allot.auth.tls names.");
  }
}
