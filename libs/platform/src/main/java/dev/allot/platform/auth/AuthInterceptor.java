package dev.allot.platform.auth;

import dev.allot.api.v1.AccessProto;
import dev.allot.api.v1.Role;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Admits a call only with a valid token that has the role its method names in the .proto file. */
public final class AuthInterceptor implements ServerInterceptor, AutoCloseable {
  static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
  static final String BEARER = "Bearer ";
  static final Context.Key<Supplier<String>> TOKEN = Context.key("allot-token");

  private static final Logger LOG = LoggerFactory.getLogger(AuthInterceptor.class);

  /** The header in which a portal names the user for whom it acts. */
  public static final Metadata.Key<String> USER =
      Metadata.Key.of("allot-user", Metadata.ASCII_STRING_MARSHALLER);

  private final Authenticator authenticator;
  private final OpenStreams streams;
  private final ScheduledExecutorService reviews =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().name("streams").factory());

  public AuthInterceptor(Authenticator authenticator) {
    this.authenticator = authenticator;
    streams = new OpenStreams(authenticator);
    var _ = reviews.scheduleWithFixedDelay(this::review, 1, 1, TimeUnit.SECONDS);
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    MethodDescriptor<Q, A> method = call.getMethodDescriptor();
    if (method.getFullMethodName().startsWith("grpc.health.")) {
      return next.startCall(call, headers);
    }
    Caller caller;
    try {
      caller = admit(headers, method);
    } catch (StatusRuntimeException refusal) {
      call.close(
          refusal.getStatus(), Objects.requireNonNullElseGet(refusal.getTrailers(), Metadata::new));
      return new ServerCall.Listener<>() {};
    }
    return Contexts.interceptCall(
        Context.current()
            .withValues(Caller.KEY, caller, TOKEN, () -> authenticator.onwardToken(caller)),
        call,
        headers,
        method.getType() == MethodDescriptor.MethodType.UNARY
            ? next
            : (stream, same) -> streams.start(caller, stream, same, next));
  }

  @Override
  public void close() {
    reviews.shutdownNow();
  }

  private void review() {
    try {
      streams.review();
    } catch (RuntimeException failure) {
      LOG.error("A stream could not be ended", failure);
    }
  }

  private Caller admit(Metadata headers, MethodDescriptor<?, ?> method) {
    Caller caller = authenticator.identify(token(headers), headers.get(USER));
    try {
      authenticator.confirm(caller);
      authorize(caller, method);
    } catch (StatusRuntimeException refusal) {
      authenticator.refused(
          caller, String.valueOf(method.getBareMethodName()), refusal.getStatus());
      throw refusal;
    }
    return caller;
  }

  private static String token(Metadata headers) {
    String header = headers.get(AUTHORIZATION);
    if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw TokenVerifier.unauthenticated(
          "The call has no token. Send the header \"Authorization: Bearer TOKEN\".");
    }
    return header.substring(BEARER.length()).strip();
  }

  private static void authorize(Caller caller, MethodDescriptor<?, ?> method) {
    if (method.getFullMethodName().startsWith("grpc.reflection.")) {
      return;
    }
    Role needed =
        method.getSchemaDescriptor() instanceof ProtoMethodDescriptorSupplier schema
            ? schema.getMethodDescriptor().getOptions().getExtension(AccessProto.role)
            : Role.ROLE_UNSPECIFIED;
    if (needed == Role.ROLE_UNSPECIFIED || !caller.has(needed)) {
      throw ApiErrors.denied(
          "%s needs a token with the role %s, and this one has the role %s.%s"
              .formatted(
                  method.getBareMethodName(),
                  word(needed),
                  word(caller.role()),
                  caller.role() == Role.ROLE_PORTAL && needed == Role.ROLE_USER
                      ? " Name a user in the header Allot-User."
                      : ""));
    }
  }

  private static String word(Role role) {
    return role.name().substring("ROLE_".length()).toLowerCase(Locale.ROOT);
  }
}
