package dev.allot.scheduler.api.access;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.LoginServiceGrpc;
import dev.allot.api.internal.v1.Pass;
import dev.allot.api.internal.v1.VouchRequest;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.tls.Tls;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.scheduler.auth.ShortTokens;
import dev.allot.scheduler.settings.SchedulerSettings;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** Gives a login agent a short-lived token for the Unix user whom it has identified. */
@GrpcService
class LoginEndpoint extends LoginServiceGrpc.LoginServiceImplBase {
  private final ShortTokens tokens;
  private final String url;
  private final Tls tls;

  LoginEndpoint(ShortTokens tokens, SchedulerSettings settings, Tls tls) {
    this.tls = tls;
    this.tokens = tokens;
    this.url = settings.url();
  }

  @Override
  public void vouch(VouchRequest request, StreamObserver<Pass> observer) {
    if (url.isEmpty()) {
      throw Status.FAILED_PRECONDITION
          .withDescription("The scheduler does not know its own address. Set allot.scheduler.url.")
          .asRuntimeException();
    }
    ShortTokens.Signed signed =
        tokens.vouched(Names.name("user", request.getUser()), Caller.current());
    Replies.reply(
        observer,
        Pass.newBuilder()
            .setUrl(url)
            .setAuthorities(tls.publicAuthorities())
            .setToken(signed.token())
            .setExpireTime(Timestamps.fromMillis(signed.expires().toEpochMilli()))
            .build());
  }
}
