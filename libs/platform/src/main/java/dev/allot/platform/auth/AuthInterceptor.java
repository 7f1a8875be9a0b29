package dev.allot.platform.auth;

import static java.util.Objects.requireNonNull;

import com.google.api.AnnotationsProto;
import com.google.protobuf.DescriptorProtos;
import dev.allot.api.v1.AccessProto;
import dev.allot.api.v1.Role;
import dev.allot.platform.background.TaskRunner;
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
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;

/** Admits a call only with a valid token that has the role its method names in the .proto file. */
public final class AuthInterceptor implements ServerInterceptor {
  static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
  static final String BEARER = "Bearer ";
  static final Context.Key<Supplier<String>> TOKEN = Context.key("allot-token");

  /** The header in which a portal names the user for whom it acts. */
  public static final Metadata.Key<String> USER =
      Metadata.Key.of("allot-user", Metadata.ASCII_STRING_MARSHALLER);

  private final Authenticator authenticator;
  private final OpenStreams streams;

  public AuthInterceptor(Authenticator authenticator, TaskRunner tasks) {
    this.authenticator = authenticator;
    streams = new OpenStreams(authenticator);
    tasks.every(Duration.ofSeconds(1), "The streams of revoked callers stay open", streams::review);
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
    if (caller.role() == Role.ROLE_STAFF && !onlyReads(method)) {
      throw ApiErrors.denied(
          "%s changes something, and a token with the role staff only reads. Use another token."
              .formatted(method.getBareMethodName()));
    }
  }

  private static boolean onlyReads(MethodDescriptor<?, ?> method) {
    DescriptorProtos.MethodOptions options =
        ((ProtoMethodDescriptorSupplier) requireNonNull(method.getSchemaDescriptor()))
            .getMethodDescriptor()
            .getOptions();
    return options.getExtension(AnnotationsProto.http).hasGet()
        || options.getExtension(AccessProto.onlyReads);
  }

  private static String word(Role role) {
    return role.name().substring("ROLE_".length()).toLowerCase(Locale.ROOT);
  }
}
