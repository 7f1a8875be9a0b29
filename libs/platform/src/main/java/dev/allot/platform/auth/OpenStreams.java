package dev.allot.platform.auth;

import io.grpc.ForwardingServerCall;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Ends the open streams of callers whose tokens have since been revoked. */
final class OpenStreams {
  private final Authenticator authenticator;
  private final Set<Guarded<?, ?>> open = ConcurrentHashMap.newKeySet();

  OpenStreams(Authenticator authenticator) {
    this.authenticator = authenticator;
  }

  <Q, A> ServerCall.Listener<Q> start(
      Caller caller, ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    Guarded<Q, A> guarded = new Guarded<>(call, caller);
    ServerCall.Listener<Q> listener = next.startCall(guarded, headers);
    open.add(guarded);
    return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(listener) {
      @Override
      public void onMessage(Q message) {
        if (!guarded.cut) {
          super.onMessage(message);
        }
      }

      @Override
      public void onCancel() {
        open.remove(guarded);
        super.onCancel();
      }

      @Override
      public void onComplete() {
        open.remove(guarded);
        // The method did not end a stream that was cut, so to it the caller has left.
        if (guarded.cut) {
          super.onCancel();
        } else {
          super.onComplete();
        }
      }
    };
  }

  void review() {
    for (Guarded<?, ?> stream : open) {
      try {
        authenticator.confirm(stream.caller);
      } catch (StatusRuntimeException refusal) {
        stream.cut(refusal.getStatus());
      }
    }
  }

  /** A call may be written by only one thread at a time. */
  private static final class Guarded<Q, A>
      extends ForwardingServerCall.SimpleForwardingServerCall<Q, A> {
    private final Caller caller;
    private volatile boolean cut;
    private boolean closed;

    Guarded(ServerCall<Q, A> call, Caller caller) {
      super(call);
      this.caller = caller;
    }

    @Override
    public synchronized void sendHeaders(Metadata headers) {
      if (!cut) {
        super.sendHeaders(headers);
      }
    }

    @Override
    public synchronized void sendMessage(A message) {
      if (!cut) {
        super.sendMessage(message);
      }
    }

    @Override
    public boolean isReady() {
      return !cut && super.isReady();
    }

    @Override
    public synchronized void close(Status status, Metadata trailers) {
      if (!cut) {
        closed = true;
        super.close(status, trailers);
      }
    }

    synchronized void cut(Status status) {
      if (!closed && !cut) {
        cut = true;
        super.close(status, new Metadata());
      }
    }
  }
}
