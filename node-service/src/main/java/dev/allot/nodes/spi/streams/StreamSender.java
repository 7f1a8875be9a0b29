package dev.allot.nodes.spi.streams;

import io.grpc.StatusRuntimeException;

/**
 * The sending side of a stream. No call waits, throws or calls back; a closed link ignores them.
 */
public interface StreamSender<M> {
  void send(M message);

  void close(StatusRuntimeException why);
}
