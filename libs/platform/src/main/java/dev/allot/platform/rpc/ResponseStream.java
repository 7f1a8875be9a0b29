package dev.allot.platform.rpc;

import static java.util.Objects.requireNonNull;

import dev.allot.platform.errors.ApiErrors;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.Semaphore;

/** A server stream that is written by blocking code, no faster than the client reads. */
public final class ResponseStream<A> {
  /** Produces a stream's messages. Returning ends the stream, and throwing fails it. */
  @FunctionalInterface
  public interface Producer<A> {
    void produce(ResponseStream<A> stream) throws InterruptedException;
  }

  private final ServerCallStreamObserver<A> observer;
  private final Semaphore changed = new Semaphore(0);
  private volatile boolean cancelled;

  private ResponseStream(ServerCallStreamObserver<A> observer) {
    this.observer = observer;
  }

  /**
   * Runs the producer on a thread of its own, in the call's context. It cannot run on the method's
   * thread, because gRPC says that a stream has room again only after the method has returned.
   */
  public static <A> void serve(StreamObserver<A> observer, Producer<A> producer) {
    ResponseStream<A> stream = new ResponseStream<>((ServerCallStreamObserver<A>) observer);
    stream.observer.setOnReadyHandler(stream.changed::release);
    stream.observer.setOnCancelHandler(
        () -> {
          stream.cancelled = true;
          stream.changed.release();
        });
    Thread.startVirtualThread(Context.current().wrap(() -> stream.run(producer)));
  }

  /** Tells the client that its request was accepted. The first message does so too. */
  public void accept() {
    requireNonNull(EarlyHeaders.SEND.get()).run();
  }

  /** Sends once there is room. Throws CANCELLED if the client has left. */
  public void send(A message) throws InterruptedException {
    changed.drainPermits();
    while (!cancelled && !observer.isReady()) {
      changed.acquire();
    }
    checkOpen();
    observer.onNext(message);
  }

  /** Throws CANCELLED if the client has left. */
  public void checkOpen() {
    if (cancelled) {
      throw Status.CANCELLED.asRuntimeException();
    }
  }

  private void run(Producer<A> producer) {
    try {
      producer.produce(this);
      observer.onCompleted();
    } catch (InterruptedException _) {
      observer.onError(ApiErrors.unavailable("The service is stopping. Try again shortly."));
    } catch (RuntimeException failure) {
      observer.onError(ApiErrors.toStatus(failure));
    }
  }
}
