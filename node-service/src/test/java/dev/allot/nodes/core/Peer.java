package dev.allot.nodes.core;

import dev.allot.nodes.streams.Inbox;
import dev.allot.nodes.streams.Link;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** The far end of a stream. */
final class Peer<Q, A> implements Link<A> {
  final Deque<A> received = new ArrayDeque<>();
  final Inbox<Q> inbox;
  Status closedWith;

  Peer(Function<Link<A>, Inbox<Q>> open) {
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
