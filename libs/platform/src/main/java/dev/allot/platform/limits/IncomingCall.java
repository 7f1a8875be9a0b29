package dev.allot.platform.limits;

import io.grpc.Context;
import io.grpc.ServerStreamTracer;
import io.grpc.StatusRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the memory of a call on the gRPC port from its first byte. That is needed because gRPC
 * gathers a whole message before any interceptor sees it. Calls over HTTP have none, as the gateway
 * has already accounted for them.
 */
final class IncomingCall extends ServerStreamTracer {
  private static final Context.Key<IncomingCall> KEY = Context.key("allot-intake");

  private volatile @Nullable WeighedCall<?, ?> call;

  static @Nullable IncomingCall current() {
    return KEY.get();
  }

  static @Nullable WeighedCall<?, ?> currentCall() {
    IncomingCall incomingCall = current();
    return incomingCall == null ? null : incomingCall.call;
  }

  /** Says whose the present call is. gRPC reads none of its request before that. */
  static void identify(String caller) {
    WeighedCall<?, ?> call = currentCall();
    if (call != null) {
      call.identify(caller);
    }
  }

  static boolean needsNoToken(io.grpc.MethodDescriptor<?, ?> method) {
    return method.getFullMethodName().startsWith("grpc.health.");
  }

  void follow(WeighedCall<?, ?> begun) {
    call = begun;
  }

  @Override
  public Context filterContext(Context context) {
    return context.withValue(KEY, this);
  }

  @Override
  public void inboundWireSize(long bytes) {
    WeighedCall<?, ?> present = call;
    if (present != null) {
      try {
        present.callMemory().add(CallMemory.PER_BYTE * bytes);
      } catch (StatusRuntimeException refusal) {
        present.refuse(refusal);
      }
    }
  }
}
