package dev.allot.platform.rpc;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Lets a stream say that it is accepted before it has a message to send. */
public final class EarlyHeaders implements ServerInterceptor {
  static final Context.Key<Runnable> SEND = Context.key("allot-send-headers");

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (call.getMethodDescriptor().getType() != MethodDescriptor.MethodType.SERVER_STREAMING) {
      return next.startCall(call, headers);
    }
    ServerCall<Q, A> once =
        new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
          private final AtomicBoolean sent = new AtomicBoolean();

          @Override
          public void sendHeaders(Metadata responseHeaders) {
            if (!sent.getAndSet(true)) {
              super.sendHeaders(responseHeaders);
            }
          }
        };
    Context context = Context.current().withValue(SEND, () -> once.sendHeaders(new Metadata()));
    return Contexts.interceptCall(context, once, headers, next);
  }
}
