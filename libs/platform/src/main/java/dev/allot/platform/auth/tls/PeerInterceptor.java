package dev.allot.platform.auth.tls;

import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.EnrolmentServiceGrpc;
import dev.allot.api.internal.v1.LoginServiceGrpc;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.security.cert.X509Certificate;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Under TLS, allows a call only if the connection's client certificate suits the method. It runs
 * before a call is forwarded to the leader, and before its token is checked.
 */
public final class PeerInterceptor implements ServerInterceptor {
  /** Marks a call that a standby has sent on to the leader. */
  public static final Metadata.Key<String> FORWARDED =
      Metadata.Key.of("allot-forwarded", Metadata.ASCII_STRING_MARSHALLER);

  /** Begins the token of a run's own agent, which has no certificate. */
  public static final String RUN_TOKEN = "run_";

  /**
   * How a standby tells the leader whose certificate it saw: the enrolment, a space and the name.
   */
  private static final Metadata.Key<String> NODE =
      Metadata.Key.of("allot-node", Metadata.ASCII_STRING_MARSHALLER);

  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  private final boolean isPublic;
  private final InstantSource clock;

  /** The public port is the scheduler's, where portals and login nodes call with a token alone. */
  PeerInterceptor(boolean isPublic, InstantSource clock) {
    this.isPublic = isPublic;
    this.clock = clock;
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    MethodDescriptor<Q, A> method = call.getMethodDescriptor();
    Optional<X509Certificate> shown =
        certificate(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
    CertificateSubject peer = shown.flatMap(CertificateSubject::of).orElse(null);
    if (headers.containsKey(FORWARDED) && !(peer instanceof CertificateSubject.Service)) {
      return refuse(call, "Only a replica, with a service's certificate, forwards calls.");
    }
    if (!isForNodes(method)) {
      return peer instanceof CertificateSubject.Service || isOpen(method)
          ? next.startCall(call, headers)
          : refuse(
              call,
              method.getBareMethodName()
                  + " needs a service's certificate here. Clients call the scheduler.");
    }
    if (AgentServiceGrpc.SERVICE_NAME.equals(method.getServiceName())
        && String.valueOf(headers.get(AUTHORIZATION)).startsWith("Bearer " + RUN_TOKEN)) {
      return next.startCall(call, headers);
    }
    CertificateSubject.Node node =
        switch (peer) {
          case CertificateSubject.Node own -> own;
          case CertificateSubject.Service _ -> forwardedFor(headers);
          case null -> null;
        };
    if (node == null) {
      return refuse(
          call,
          "With TLS an agent needs a node's certificate. Give it a token from: allot nodes join-token NODE");
    }
    // A handshake may resume an old session. Output uses the connection of a stream, which outlasts
    // certificates.
    if (peer instanceof CertificateSubject.Node
        && !isSame(method, AgentServiceGrpc.getSendOutputMethod())
        && shown.orElseThrow().getNotAfter().toInstant().isBefore(clock.instant())) {
      return refuse(call, "The node's certificate has expired.");
    }
    replace(headers, NODE, node.enrolment() + " " + node.name());
    replace(headers, AUTHORIZATION, "Bearer " + CertificateSubject.NODE);
    return Contexts.interceptCall(
        Context.current().withValue(CertificateSubject.Node.KEY, node), call, headers, next);
  }

  private static boolean isForNodes(MethodDescriptor<?, ?> method) {
    return AgentServiceGrpc.SERVICE_NAME.equals(method.getServiceName())
        || isSame(method, EnrolmentServiceGrpc.getRenewMethod());
  }

  private boolean isOpen(MethodDescriptor<?, ?> method) {
    String name = method.getFullMethodName();
    return name.startsWith("grpc.health.")
        || isSame(method, EnrolmentServiceGrpc.getJoinMethod())
        || (isPublic
            && (!name.startsWith("allot.internal.")
                || LoginServiceGrpc.SERVICE_NAME.equals(method.getServiceName())));
  }

  private static boolean isSame(MethodDescriptor<?, ?> one, MethodDescriptor<?, ?> other) {
    return one.getFullMethodName().equals(other.getFullMethodName());
  }

  private static CertificateSubject.@Nullable Node forwardedFor(Metadata headers) {
    String[] words = Objects.requireNonNullElse(headers.get(NODE), "").split(" ", 2);
    return words.length == 2
        ? new CertificateSubject.Node(words[1], UUID.fromString(words[0]))
        : null;
  }

  private static Optional<X509Certificate> certificate(@Nullable SSLSession session) {
    try {
      return session == null
          ? Optional.empty()
          : Optional.of((X509Certificate) session.getPeerCertificates()[0]);
    } catch (SSLPeerUnverifiedException _) {
      return Optional.empty();
    }
  }

  private static void replace(Metadata headers, Metadata.Key<String> key, String value) {
    headers.discardAll(key);
    headers.put(key, value);
  }

  private static <Q> ServerCall.Listener<Q> refuse(ServerCall<Q, ?> call, String why) {
    call.close(Status.UNAUTHENTICATED.withDescription(why), new Metadata());
    return new ServerCall.Listener<>() {};
  }
}
