package dev.allot.nodes.spi.streams;

/** The receiving side of a stream. It ignores calls once its link has been closed. */
public interface StreamReceiver<M> {
  void onMessage(M message);

  /** The other end has left. */
  void onClosed();
}
