package dev.allot.agent.link;

import com.google.common.base.Throwables;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import io.grpc.util.AdvancedTlsX509TrustManager;
import io.grpc.util.CertificateUtils;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Sets up the TLS trust for calls to the cluster's services, and explains failed handshakes. */
public final class ServiceTrust {
  public static final String HELP =
      "The cluster's certificate authority, in PEM. Without it, the connection is in plain text.";

  private ServiceTrust() {}

  public static ChannelCredentials of(@Nullable Path authority) {
    if (authority == null) {
      return InsecureChannelCredentials.create();
    }
    try (InputStream text = Files.newInputStream(authority)) {
      if (CertificateUtils.getX509Certificates(text).length == 0) {
        throw new CertificateException("it is empty");
      }
      return TlsChannelCredentials.newBuilder().trustManager(authority.toFile()).build();
    } catch (IOException | CertificateException e) {
      throw new UncheckedIOException(
          "Cannot read --ca-file %s (%s).".formatted(authority, e), new IOException(e));
    }
  }

  /** The same, for a process that lasts: a change of the file takes effect within a minute. */
  public static ChannelCredentials following(@Nullable Path authority) {
    ChannelCredentials checked = of(authority);
    if (authority == null) {
      return checked;
    }
    try {
      AdvancedTlsX509TrustManager trust = AdvancedTlsX509TrustManager.newBuilder().build();
      var _ =
          trust.updateTrustCredentials(
              authority.toFile(),
              1,
              TimeUnit.MINUTES,
              Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory()));
      return TlsChannelCredentials.newBuilder().trustManager(trust).build();
    } catch (IOException | GeneralSecurityException e) {
      throw new UncheckedIOException(
          "Cannot read --ca-file %s (%s).".formatted(authority, e), new IOException(e));
    }
  }

  /** Explains the failure of a call, if TLS was the cause. */
  public static Optional<String> failure(String address, Status status) {
    if (causes(status).anyMatch(NotSslRecordException.class::isInstance)) {
      return Optional.of(
          address + " does not serve TLS. Set its allot.auth.tls, or leave out --ca-file.");
    }
    return causes(status)
        .filter(SSLException.class::isInstance)
        .findFirst()
        .map(
            failure ->
                "No secure connection to %s (%s). Check --ca-file, the clock, and that the certificate has this name."
                    .formatted(address, failure.getMessage()));
  }

  /** Whether the server is not the one that was meant, as opposed to a handshake that broke off. */
  static boolean isRefusal(Status status) {
    return causes(status)
        .anyMatch(
            cause ->
                cause instanceof CertificateException || cause instanceof NotSslRecordException);
  }

  private static Stream<Throwable> causes(Status status) {
    Throwable cause = status.getCause();
    return cause == null ? Stream.empty() : Throwables.getCausalChain(cause).stream();
  }
}
