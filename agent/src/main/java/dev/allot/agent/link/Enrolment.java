package dev.allot.agent.link;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import dev.allot.api.internal.v1.EnrolmentServiceGrpc;
import dev.allot.api.internal.v1.EnrolmentServiceGrpc.EnrolmentServiceBlockingStub;
import dev.allot.api.internal.v1.JoinRequest;
import dev.allot.api.internal.v1.NodeCertificate;
import dev.allot.api.internal.v1.RenewRequest;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.grpc.util.AdvancedTlsX509TrustManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/**
 * Gets a node its certificate, and renews it. The stream to the node service is never broken for
 * that.
 */
public final class Enrolment {
  private static final System.Logger LOG = System.getLogger(Enrolment.class.getName());
  private static final Duration DEADLINE = Duration.ofSeconds(30);

  /**
   * So a node may be off for nearly a certificate's lifetime, and learns of a new authority soon.
   */
  private static final Duration RENEWAL = Duration.ofDays(1);

  private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
  private static final Duration LAST_JOIN_RETRY = Duration.ofSeconds(5);
  private static final Duration LAST_RETRY = Duration.ofMinutes(5);

  private final String node;
  private final String address;
  private final Path authority;
  private final String token;
  private final NodeKeys files;
  private final AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
  private final AdvancedTlsX509TrustManager trust;
  private Instant end = Instant.MIN;
  private boolean fresh;

  private Enrolment(String node, String address, Path authority, String token, Path spool)
      throws GeneralSecurityException {
    this.node = node;
    this.address = address;
    this.authority = authority;
    this.token = token;
    files = new NodeKeys(spool);
    trust = AdvancedTlsX509TrustManager.newBuilder().build();
  }

  /**
   * Returns once the node has a certificate, for which a new one waits until the node service
   * answers.
   *
   * @param token a join token, or empty
   * @throws IOException with a sentence, if the node cannot join
   */
  public static Enrolment open(
      String node, String address, Path authority, String token, Path spool) throws IOException {
    try {
      Enrolment enrolment = new Enrolment(node, address, authority, token, spool);
      if (enrolment.files.hasJoined()) {
        enrolment.load();
      }
      if (enrolment.end.isBefore(Instant.now())) {
        enrolment.joinPatiently();
      }
      return enrolment;
    } catch (GeneralSecurityException e) {
      throw new IOException(
          "Cannot use the certificates in %s (%s). Remove identity.pem, and join the node again."
              .formatted(spool, e),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("The agent was stopped before it had joined.", e);
    }
  }

  /** Each connection made with these shows the latest certificate. */
  public ChannelCredentials credentials() {
    return TlsChannelCredentials.newBuilder().keyManager(keys).trustManager(trust).build();
  }

  /** Renews at the start and from then on, until its thread is interrupted. */
  public void keepFresh() {
    try {
      RetryPolicy<Boolean> untilRenewed = retries(LAST_RETRY).handleResult(false).build();
      while (true) {
        Boolean _ = Failsafe.with(untilRenewed).get(() -> fresh || renewOrRejoin());
        fresh = false;
        pause(Comparators.min(RENEWAL, Duration.between(Instant.now(), end).dividedBy(3)));
      }
    } catch (InterruptedException | FailsafeException _) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean renewOrRejoin() {
    try {
      try {
        renew();
      } catch (StatusRuntimeException failure) {
        if (token.isEmpty() || (isOutage(failure.getStatus()) && end.isAfter(Instant.now()))) {
          throw failure;
        }
        LOG.log(
            WARNING,
            "Cannot renew the certificate, and will try the join token. {0}",
            describe(failure.getStatus()));
        join();
      }
      return true;
    } catch (StatusRuntimeException failure) {
      if (!Thread.currentThread().isInterrupted()) {
        LOG.log(
            WARNING,
            "Cannot renew the certificate, which ends at {0}. {1}",
            end,
            describe(failure.getStatus()));
      }
    } catch (IOException | GeneralSecurityException | UncheckedIOException e) {
      LOG.log(WARNING, "Cannot renew the certificate, which ends at {0} ({1}).", end, e);
    }
    return false;
  }

  private void joinPatiently() throws IOException, GeneralSecurityException, InterruptedException {
    if (token.isEmpty()) {
      throw new IOException(
          (files.hasJoined()
                  ? "This node's certificate expired at " + end
                  : "This node has no certificate")
              + ". Give --token-file with a token from: allot nodes join-token "
              + node);
    }
    RetryPolicy<Boolean> duringOutages =
        retries(LAST_JOIN_RETRY)
            .handleIf(
                failure ->
                    failure instanceof StatusRuntimeException refusal
                        && isOutage(refusal.getStatus()))
            .onRetryScheduled(
                retry -> {
                  if (retry.getAttemptCount() == 1) {
                    LOG.log(
                        WARNING,
                        "Waiting to join. {0}",
                        describe(Status.fromThrowable(retry.getLastException())));
                  }
                })
            .build();
    try {
      fresh =
          Failsafe.with(duringOutages)
              .get(
                  () -> {
                    join();
                    return true;
                  });
    } catch (StatusRuntimeException refusal) {
      throw new IOException("Cannot join. " + describe(refusal.getStatus()), refusal);
    } catch (FailsafeException failure) {
      Throwable cause = Objects.requireNonNull(failure.getCause());
      Throwables.throwIfInstanceOf(cause, InterruptedException.class);
      Throwables.throwIfInstanceOf(cause, GeneralSecurityException.class);
      throw new IOException(cause.getMessage(), cause);
    }
  }

  private static RetryPolicyBuilder<Boolean> retries(Duration longestPause) {
    return RetryPolicy.<Boolean>builder()
        .withMaxRetries(-1)
        .withBackoff(FIRST_RETRY, longestPause)
        .withJitter(0.25);
  }

  private void join() throws IOException, GeneralSecurityException {
    ChannelCredentials stranger = ServiceTrust.of(authority);
    KeyPair pair = files.joining();
    JoinRequest request =
        JoinRequest.newBuilder()
            .setNode(node)
            .setSigningRequest(NodeKeys.signingRequest(pair))
            .build();
    Metadata headers = new Metadata();
    headers.put(
        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    files.store(
        pair,
        call(
            stranger,
            stub ->
                stub.withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                    .join(request)));
    load();
    LOG.log(INFO, "{0} has joined, and needs its token no more.", node);
  }

  private void renew() throws IOException, GeneralSecurityException {
    KeyPair pair = NodeKeys.generate();
    RenewRequest request =
        RenewRequest.newBuilder().setSigningRequest(NodeKeys.signingRequest(pair)).build();
    files.store(pair, call(credentials(), stub -> stub.renew(request)));
    load();
  }

  private void load() throws IOException, GeneralSecurityException {
    X509Certificate certificate = files.certificate();
    trust.updateTrustCredentials(files.authorities().toFile());
    keys.updateIdentityCredentials(new X509Certificate[] {certificate}, files.key());
    end = certificate.getNotAfter().toInstant();
  }

  private NodeCertificate call(
      ChannelCredentials credentials,
      Function<EnrolmentServiceBlockingStub, NodeCertificate> method) {
    ManagedChannel channel =
        Grpc.newChannelBuilder("dns:///" + address, credentials)
            .disableServiceConfigLookUp()
            .build();
    try {
      return method.apply(
          EnrolmentServiceGrpc.newBlockingStub(channel).withDeadlineAfter(DEADLINE));
    } finally {
      channel.shutdownNow();
    }
  }

  private String describe(Status status) {
    return ServiceTrust.failure(address, status)
        .orElseGet(
            () ->
                isOutage(status)
                    ? "The node service at %s is %s: %s"
                        .formatted(address, status.getCode(), status.getDescription())
                    : status.getCode() == Status.Code.UNAUTHENTICATED
                            || status.getCode() == Status.Code.PERMISSION_DENIED
                        ? refusal(status)
                        : String.valueOf(status.getDescription()));
  }

  private String refusal(Status status) {
    return token.isEmpty() || token.startsWith("join_")
        ? String.valueOf(status.getDescription())
        : "With TLS, --token-file must hold a token from: allot nodes join-token " + node;
  }

  private static boolean isOutage(Status status) {
    return !ServiceTrust.isRefusal(status)
        && switch (status.getCode()) {
          case UNAVAILABLE, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED, CANCELLED, UNKNOWN, INTERNAL ->
              true;
          default -> false;
        };
  }

  /** For up to a quarter less, so that nodes which started together do not renew together. */
  private static void pause(Duration time) throws InterruptedException {
    long millis = Comparators.max(time, FIRST_RETRY).toMillis();
    Thread.sleep(millis - ThreadLocalRandom.current().nextLong(millis / 4));
  }
}
