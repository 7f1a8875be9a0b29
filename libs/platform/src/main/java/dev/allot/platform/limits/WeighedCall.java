package dev.allot.platform.limits;

import com.google.api.AnnotationsProto;
import com.google.protobuf.Message;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.ForwardingServerCall;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A call on the gRPC port, with the memory that it is estimated to use. Any thread may refuse it,
 * after which its method gets no more messages.
 */
final class WeighedCall<Q, A> extends ForwardingServerCall.SimpleForwardingServerCall<Q, A> {
  private final MemoryBudget memory;
  private final CallMemory callMemory;
  private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
  private volatile @Nullable String caller;
  private volatile boolean refused;
  private boolean closed;

  WeighedCall(ServerCall<Q, A> call, MemoryBudget memory) {
    super(call);
    this.memory = memory;
    callMemory = memory.callMemory(this::owner);
  }

  CallMemory callMemory() {
    return callMemory;
  }

  void identify(String name) {
    caller = name;
  }

  /** Runs {@code over} once, when the call holds nothing any more. */
  ServerCall.Listener<Q> start(Metadata headers, ServerCallHandler<Q, A> next, Runnable over) {
    ServerCall.Listener<Q> method;
    try {
      method = next.startCall(this, headers);
    } catch (RuntimeException failure) {
      end(over);
      throw failure;
    }
    if (caller == null && getMethodDescriptor().getType().clientSendsOneMessage()) {
      startClock();
    }
    return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(method) {
      @Override
      public void onMessage(Q message) {
        if (!refused) {
          super.onMessage(message);
        }
      }

      @Override
      public void onHalfClose() {
        if (arrived.complete(true) && !refused) {
          super.onHalfClose();
        }
      }

      @Override
      public void onCancel() {
        end(over);
        super.onCancel();
      }

      @Override
      public void onComplete() {
        end(over);
        if (refused) {
          super.onCancel();
        } else {
          super.onComplete();
        }
      }
    };
  }

  synchronized void refuse(StatusRuntimeException why) {
    if (!closed && !refused) {
      refused = true;
      callMemory.close();
      super.close(why.getStatus(), Objects.requireNonNullElseGet(why.getTrailers(), Metadata::new));
    }
  }

  @Override
  public synchronized void sendHeaders(Metadata headers) {
    if (!refused) {
      super.sendHeaders(headers);
    }
  }

  @Override
  public synchronized void sendMessage(A answer) {
    if (answer instanceof Message message
        && message.getSerializedSize() > CallMemory.FREE
        && isSingleRead()) {
      try {
        callMemory.addAnswer(message);
      } catch (StatusRuntimeException refusal) {
        refuse(refusal);
      }
    }
    if (!refused) {
      super.sendMessage(answer);
    }
  }

  @Override
  public synchronized void close(Status status, Metadata trailers) {
    if (!refused) {
      closed = true;
      super.close(status, trailers);
    }
  }

  private boolean isSingleRead() {
    return getMethodDescriptor().getType().serverSendsOneMessage()
        && getMethodDescriptor().getSchemaDescriptor()
            instanceof ProtoMethodDescriptorSupplier schema
        && schema.getMethodDescriptor().getOptions().getExtension(AnnotationsProto.http).hasGet();
  }

  /** A standby leaves tokens to the leader, so it knows its callers only by their addresses. */
  private String owner() {
    if (IncomingCall.needsNoToken(getMethodDescriptor())) {
      throw ApiErrors.invalid("", "The request is too large for a health check. Name one service.");
    }
    startClock();
    return Objects.requireNonNullElseGet(
        caller,
        () ->
            getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress peer
                ? "address " + peer.getAddress()
                : "");
  }

  private void startClock() {
    var _ =
        arrived
            .completeOnTimeout(false, memory.uploadTime().toMillis(), TimeUnit.MILLISECONDS)
            .thenAccept(
                inTime -> {
                  if (!inTime && !refused) {
                    // Not on this thread, which may hold the footprint's lock.
                    Thread.startVirtualThread(() -> refuse(memory.tooSlow()));
                  }
                });
  }

  private void end(Runnable over) {
    arrived.complete(true);
    callMemory.close();
    over.run();
  }
}
