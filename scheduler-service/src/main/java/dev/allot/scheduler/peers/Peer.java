package dev.allot.scheduler.peers;

import dev.allot.platform.auth.BearerToken;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.CallCredentials;
import io.grpc.Channel;
import io.grpc.ConnectivityState;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.AbstractStub;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** One channel to another service. */
public final class Peer {
  private static final Duration CALL_DEADLINE = Duration.ofSeconds(30);
  private static final int KEEPALIVE_SECONDS = 10;
  private static final int MAX_MESSAGE_BYTES = 32 << 20;

  private final String name;
  private final ManagedChannel channel;

  Peer(String name, String address) {
    this.name = name;
    this.channel =
        Grpc.newChannelBuilder("dns:///" + address, InsecureChannelCredentials.create())
            .keepAliveTime(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
            .build();
  }

  public Channel channel() {
    return channel;
  }

  /** Makes one call with a deadline. */
  public <S extends AbstractStub<S>, A> A call(
      Function<Channel, S> newStub, CallCredentials credentials, Function<S, A> method) {
    try {
      return method.apply(
          newStub.apply(channel).withCallCredentials(credentials).withDeadlineAfter(CALL_DEADLINE));
    } catch (StatusRuntimeException failure) {
      throw explain(failure);
    }
  }

  /** Passes the present call on, with its caller's own token. */
  public <S extends AbstractStub<S>, A> A forward(
      Function<Channel, S> newStub, Function<S, A> method) {
    return call(newStub, BearerToken.ofCurrentCaller(), method);
  }

  /** Says which service is away, where gRPC speaks of sockets. The service's own errors pass. */
  public StatusRuntimeException explain(StatusRuntimeException failure) {
    Status.Code code = failure.getStatus().getCode();
    boolean fromTransport =
        StatusProto.fromStatusAndTrailers(failure.getStatus(), failure.getTrailers())
                .getDetailsCount()
            == 0;
    return code == Status.Code.DEADLINE_EXCEEDED
            || (code == Status.Code.UNAVAILABLE && fromTransport)
        ? ApiErrors.unavailable("The " + name + " cannot be reached. Try again shortly.")
        : failure;
  }

  /** Left alone, gRPC waits up to two minutes between attempts to connect. */
  void redial() {
    if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
      channel.resetConnectBackoff();
    }
  }

  void close() {
    channel.shutdownNow();
  }
}
