package dev.allot.platform.auth;

import static java.util.Objects.requireNonNull;

import com.google.rpc.RequestInfo;
import io.grpc.CallCredentials;
import io.grpc.Metadata;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Sends a token with a gRPC call. */
public final class BearerToken extends CallCredentials {
  private final Supplier<String> token;

  public BearerToken(Supplier<String> token) {
    this.token = token;
  }

  /** A token for the caller of the call that runs on this thread, to forward that call with. */
  public static BearerToken ofCurrentCaller() {
    return new BearerToken(
        requireNonNull(AuthInterceptor.TOKEN.get(), "not within an authenticated call"));
  }

  @Override
  public void applyRequestMetadata(RequestInfo info, Executor executor, MetadataApplier applier) {
    Metadata headers = new Metadata();
    headers.put(AuthInterceptor.AUTHORIZATION, AuthInterceptor.BEARER + token.get());
    applier.apply(headers);
  }
}
