package dev.allot.platform.rpc;

import io.grpc.stub.StreamObserver;

/** Answers unary calls. */
public final class Replies {
  private Replies() {}

  public static <A> void reply(StreamObserver<A> observer, A answer) {
    observer.onNext(answer);
    observer.onCompleted();
  }
}
