package dev.allot.nodes.core;

import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** The far end of a stream. */
final class Peer<Q, A> implements StreamSender<A> {
  final Deque<A> received = new ArrayDeque<>();
  final StreamReceiver<Q> inbox;
  Status closedWith;

  Peer(Function<StreamSender<A>, StreamReceiver<Q>> open) {
    inbox = open.apply(this);
  }

  void say(Q message) {
    inbox.onMessage(message);
  }

  /** What has come since the last time. */
  List<A> take() {
    List<A> taken = List.copyOf(received);
    received.clear();
    return taken;
  }

  @Override
  public void send(A message) {
    if (closedWith == null) {
      received.add(message);
    }
  }

  @Override
  public void close(StatusRuntimeException why) {
    closedWith = why.getStatus();
  }
}
