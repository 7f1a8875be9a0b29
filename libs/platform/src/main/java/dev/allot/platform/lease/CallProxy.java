package dev.allot.platform.lease;

import static java.util.Objects.requireNonNull;

import dev.allot.platform.errors.ApiErrors;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Forwards an incoming gRPC call as an outgoing one. Neither side is read faster than the other
 * accepts.
 */
final class CallProxy<Q, A> {
  private final ServerCall<Q, A> in;
  private final ClientCall<Q, A> out;
  private final AtomicBoolean owedRequest = new AtomicBoolean();
  private final AtomicBoolean owedAnswer = new AtomicBoolean();

  CallProxy(ServerCall<Q, A> in, ClientCall<Q, A> out) {
    this.in = in;
    this.out = out;
  }

  ServerCall.Listener<Q> start(Metadata headers) {
    out.start(new Answers(), headers);
    out.request(1);
    in.request(1);
    return new Requests();
  }

  private void pullRequest() {
    // A call of one request never says that it is ready.
    boolean room = in.getMethodDescriptor().getType().clientSendsOneMessage() || out.isReady();
    if (room && owedRequest.getAndSet(false)) {
      in.request(1);
    }
  }

  private void pullAnswer() {
    boolean room = in.getMethodDescriptor().getType().serverSendsOneMessage() || in.isReady();
    if (room && owedAnswer.getAndSet(false)) {
      out.request(1);
    }
  }

  private final class Requests extends ServerCall.Listener<Q> {
    @Override
    public void onMessage(Q message) {
      out.sendMessage(message);
      owedRequest.set(true);
      pullRequest();
    }

    @Override
    public void onHalfClose() {
      out.halfClose();
    }

    @Override
    public void onCancel() {
      out.cancel("The caller left", null);
    }

    @Override
    public void onReady() {
      pullAnswer();
    }
  }

  private final class Answers extends ClientCall.Listener<A> {
    @Override
    public void onHeaders(Metadata headers) {
      in.sendHeaders(headers);
    }

    @Override
    public void onMessage(A message) {
      in.sendMessage(message);
      owedAnswer.set(true);
      pullAnswer();
    }

    @Override
    public void onReady() {
      pullRequest();
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      boolean broken =
          Set.of(Status.Code.UNAVAILABLE, Status.Code.CANCELLED).contains(status.getCode())
              && StatusProto.fromStatusAndTrailers(status, trailers).getDetailsCount() == 0;
      if (broken) {
        StatusRuntimeException away =
            ApiErrors.unavailable("The leading replica cannot be reached. Try again shortly.");
        in.close(away.getStatus(), requireNonNull(away.getTrailers()));
      } else {
        in.close(status, trailers);
      }
    }
  }
}
