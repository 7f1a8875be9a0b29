package dev.allot.cli.warm;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** The connection to one caller. One thread receives from it, while the command's threads send. */
final class CallerLink {
  private final SocketChannel channel;
  private final DataInputStream in;
  private final BlockingQueue<Frame> answers = new LinkedBlockingQueue<>();
  private final Object asking = new Object();

  CallerLink(SocketChannel channel) {
    this.channel = channel;
    in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
  }

  Frame receive() throws IOException {
    return Frame.read(in);
  }

  /** Passes on answers to those who ask, and all else to a taker, until the caller hangs up. */
  void listen(Consumer<Frame> others) {
    try {
      while (true) {
        Frame frame = receive();
        if (frame.type() == Frame.DONE || frame.type() == Frame.FAILURE) {
          answers.add(frame);
        } else {
          others.accept(frame);
        }
      }
    } catch (IOException _) {
      answers.add(new Frame(Frame.FAILURE, new byte[0]));
    }
  }

  synchronized void send(Frame frame) throws IOException {
    for (ByteBuffer bytes = frame.encoded(); bytes.hasRemaining(); ) {
      channel.write(bytes);
    }
  }

  /** Has the caller do something, and fails as that did. */
  Frame ask(char type, byte[] payload) throws IOException {
    Frame answer;
    synchronized (asking) {
      send(new Frame(type, payload));
      try {
        answer = answers.take();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }
    if (answer.type() != Frame.FAILURE) {
      return answer;
    }
    List<String> cause = answer.texts();
    throw switch (cause.isEmpty() ? "" : cause.getFirst()) {
      case "" -> new EOFException("the caller has gone");
      case "2" -> new NoSuchFileException(cause.getLast());
      case "13" -> new AccessDeniedException(cause.getLast());
      default -> new IOException(cause.getLast());
    };
  }

  /** The caller's standard output or error. */
  OutputStream output(char type) {
    return output(type, new byte[0]);
  }

  /** Sends what is written in frames that each begin with these bytes. */
  OutputStream output(char type, byte[] head) {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        send(
            new Frame(
                type,
                ByteBuffer.allocate(head.length + length)
                    .put(head)
                    .put(bytes, offset, length)
                    .array()));
      }
    };
  }

  /** The caller's standard input, of which nothing is taken before it is needed. */
  InputStream input() {
    return new InputStream() {
      private ByteArrayInputStream piece = new ByteArrayInputStream(new byte[0]);

      @Override
      public int read() throws IOException {
        return filled().read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return length == 0 ? 0 : filled().read(bytes, offset, length);
      }

      private ByteArrayInputStream filled() throws IOException {
        if (piece.available() == 0) {
          piece = new ByteArrayInputStream(ask(Frame.READ_INPUT, new byte[0]).payload());
        }
        return piece;
      }
    };
  }
}
