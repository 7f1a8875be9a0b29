package dev.allot.cli.steps.streams;

import com.google.protobuf.ByteString;
import dev.allot.cli.steps.port.StepLink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Joins the X11 clients on one node, each of which has a channel, to the caller's display. */
public final class X11Forwarder implements AutoCloseable {
  private static final int PIECE_BYTES = 32 << 10;

  private final XDisplay display;
  private final StepLink node;
  private final Map<Byte, SocketChannel> channels = new ConcurrentHashMap<>();

  public X11Forwarder(XDisplay display, StepLink node) {
    this.display = display;
    this.node = node;
  }

  /** A channel opens with its first bytes, and closes with none. */
  public void receive(byte id, ByteString bytes) {
    try {
      if (bytes.isEmpty()) {
        shut(id);
        return;
      }
      SocketChannel server = channels.get(id);
      if (server == null) {
        SocketChannel opened = SocketChannel.open(display.address());
        channels.put(id, opened);
        Thread.startVirtualThread(() -> answer(id, opened));
        server = opened;
      }
      for (ByteBuffer rest = bytes.asReadOnlyByteBuffer(); rest.hasRemaining(); ) {
        server.write(rest);
      }
    } catch (IOException | UnresolvedAddressException _) {
      node.send(StepLink.CHANNEL, 0, new byte[] {id});
    }
  }

  private void answer(byte id, SocketChannel server) {
    ByteBuffer piece = ByteBuffer.allocate(PIECE_BYTES);
    for (boolean open = true; open; ) {
      try {
        open = server.read(piece.clear().put(id)) >= 0;
      } catch (IOException _) {
        open = false;
      }
      // The node gives the number of a closed channel to the next client.
      if (server.equals(channels.get(id))) {
        node.send(StepLink.CHANNEL, 0, Arrays.copyOf(piece.array(), piece.position()));
      }
    }
  }

  private void shut(byte id) {
    try (SocketChannel _ = channels.remove(id)) {
      // Closing it ends the thread that reads it.
    } catch (IOException _) {
      // Nothing was left to send.
    }
  }

  @Override
  public void close() {
    channels.keySet().forEach(this::shut);
  }
}
