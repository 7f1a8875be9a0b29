package dev.allot.agent.login;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.allot.agent.link.ServiceTrust;
import dev.allot.api.internal.v1.LoginAnswer;
import dev.allot.api.internal.v1.LoginServiceGrpc;
import dev.allot.api.internal.v1.VouchRequest;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;

/** Asks the scheduler for users' tokens. */
final class TokenRequester implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofSeconds(10);

  private final String scheduler;
  private final ManagedChannel channel;

  /**
   * A loop of commands then costs the scheduler one call each. It still checks the token at every
   * call.
   */
  private final Cache<String, LoginAnswer> passes =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(1)).build();

  TokenRequester(String scheduler, ChannelCredentials trust, String token) {
    this.scheduler = scheduler;
    Metadata credentials = new Metadata();
    credentials.put(
        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    channel =
        Grpc.newChannelBuilder("dns:///" + scheduler, trust)
            .intercept(MetadataUtils.newAttachHeadersInterceptor(credentials))
            .disableServiceConfigLookUp()
            .build();
  }

  LoginAnswer vouch(String user) {
    LoginAnswer answer = passes.getIfPresent(user);
    if (answer == null) {
      answer = ask(user);
      if (answer.hasPass()) {
        passes.put(user, answer);
      }
    }
    return answer;
  }

  private LoginAnswer ask(String user) {
    LoginAnswer.Builder answer = LoginAnswer.newBuilder();
    // The JDK names a uid that has no account by its number, which could be somebody else's name.
    if (user.matches("-?\\d+")) {
      return answer
          .setRefusal(
              "The user %s has only a number on this node. Ask an administrator for an account."
                  .formatted(user))
          .build();
    }
    try {
      answer.setPass(
          LoginServiceGrpc.newBlockingStub(channel)
              .withDeadlineAfter(DEADLINE)
              .vouch(VouchRequest.newBuilder().setUser(user).build()));
    } catch (StatusRuntimeException failure) {
      Status status = failure.getStatus();
      if (status.getCode() == Status.Code.UNAVAILABLE
          || status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
        // Left alone, gRPC waits up to two minutes between attempts to connect.
        channel.resetConnectBackoff();
        answer.setOutage(
            "This login node cannot reach the scheduler at "
                + scheduler
                + "."
                + ServiceTrust.failure(scheduler, status).map(why -> " " + why).orElse(""));
      } else if (status.getCode() == Status.Code.RESOURCE_EXHAUSTED) {
        answer.setOutage("The scheduler is too busy to hear this login node.");
      } else {
        answer.setRefusal(
            "The scheduler does not let this node vouch for you. Tell an administrator: "
                + status.getDescription());
      }
    }
    return answer.build();
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
