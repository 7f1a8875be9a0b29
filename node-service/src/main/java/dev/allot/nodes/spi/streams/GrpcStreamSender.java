package dev.allot.nodes.spi.streams;

import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;

/** The answers of a gRPC call as a link. Any thread may use it. */
public final class GrpcStreamSender<M> implements StreamSender<M> {
  private final ServerCallStreamObserver<M> observer;
  private boolean closed;

  /** Call it before the gRPC method returns. */
  public GrpcStreamSender(StreamObserver<M> observer) {
    this.observer = (ServerCallStreamObserver<M>) observer;
    // With a handler set, sending to a caller that has left is not an error.
    this.observer.setOnCancelHandler(() -> {});
  }

  /** Runs a task once either end has ended the call. Call it before the gRPC method returns. */
  public void whenOver(Runnable task) {
    observer.setOnCancelHandler(task);
    observer.setOnCloseHandler(task);
  }

  /** Whether the caller has left. This is known before the messages it sent have all been read. */
  public boolean isAbandoned() {
    return observer.isCancelled();
  }

  @Override
  public synchronized void send(M message) {
    if (!closed) {
      observer.onNext(message);
    }
  }

  @Override
  public synchronized void close(StatusRuntimeException why) {
    if (!closed) {
      closed = true;
      observer.onError(why);
    }
  }

  public synchronized void complete() {
    if (!closed) {
      closed = true;
      observer.onCompleted();
    }
  }
}
