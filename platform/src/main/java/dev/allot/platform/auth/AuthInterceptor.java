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
import java.util.Optional;
import java.util.function.Supplier;

/** Admits a call only with a valid token that has the role its method names in the .proto file. */
public final class AuthInterceptor implements ServerInterceptor {
  static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
  static final String BEARER = "Bearer ";
  static final Context.Key<Supplier<String>> TOKEN = Context.key("allot-token");

  private final TokenVerifier verifier;
  private final Bearers others;

  public AuthInterceptor(TokenVerifier verifier) {
    this(verifier, _ -> Optional.empty());
  }

  public AuthInterceptor(TokenVerifier verifier, Bearers others) {
    this.verifier = verifier;
    this.others = others;
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    MethodDescriptor<Q, A> method = call.getMethodDescriptor();
    if (method.getFullMethodName().startsWith("grpc.health.")) {
      return next.startCall(call, headers);
    }
    Context authenticated;
    try {
      String token = token(headers);
      Bearers.Bearer bearer =
          others
              .recognize(token)
              .orElseGet(() -> new Bearers.Bearer(verifier.verify(token), () -> token));
      authorize(bearer.caller(), method);
      authenticated =
          Context.current().withValues(Caller.KEY, bearer.caller(), TOKEN, bearer.onwardToken());
    } catch (StatusRuntimeException refusal) {
      call.close(refusal.getStatus(), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    return Contexts.interceptCall(authenticated, call, headers, next);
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
          "%s needs a token with the role %s, and this one has the role %s."
              .formatted(method.getBareMethodName(), word(needed), word(caller.role())));
    }
  }

  private static String word(Role role) {
    return role.name().substring("ROLE_".length()).toLowerCase(Locale.ROOT);
  }
}
