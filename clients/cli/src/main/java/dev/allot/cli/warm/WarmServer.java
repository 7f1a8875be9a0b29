package dev.allot.cli.warm;

import dev.allot.cli.shell.CallingProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes calls on the socket that it inherits from its first caller, and runs each on a thread of
 * its own. Calls share the compiled code and the open connections, but no token and no answer.
 */
public final class WarmServer {
  /** Runs a command, and gives its exit status. */
  @FunctionalInterface
  public interface Commands {
    int run(
        List<String> words,
        Map<String, String> environment,
        Path directory,
        InputStream in,
        OutputStream out,
        OutputStream err,
        CallingProcess process);
  }

  private static final Duration TICK = Duration.ofSeconds(1);

  /** A heap that a long list has made larger than this is given back as soon as there is rest. */
  private static final long LARGE_HEAP_BYTES = 128 << 20;

  /** Null for a node's helper, which only supervisors can reach, and which runs only steps. */
  private final @Nullable SocketFile socket;

  private final CallHandler calls;
  private final RestTimer timer = new RestTimer(System.getenv());

  WarmServer(@Nullable Path socket, Commands commands) throws IOException {
    this.socket = socket == null ? null : new SocketFile(socket);
    calls = new CallHandler(commands);
  }

  /** Serves until it has rested for long enough, and then ends the JVM. */
  public static void serve(@Nullable Path socket, Commands commands) {
    try {
      if (!(System.inheritedChannel() instanceof ServerSocketChannel listener)) {
        throw new IOException("only the commands start the warm process");
      }
      WarmServer server = new WarmServer(socket, commands);
      server.begin(listener);
      while (true) {
        server.accept(listener);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Its rest is counted only from the first call. */
  void begin(ServerSocketChannel listener) throws IOException {
    if (socket != null) {
      Runtime.getRuntime().addShutdownHook(new Thread(socket::tidy));
    }
    accept(listener);
    Thread.ofPlatform().daemon().start(this::leaveWhenRested);
  }

  private void accept(ServerSocketChannel listener) throws IOException {
    SocketChannel channel = listener.accept();
    timer.began();
    Thread.ofVirtual().start(() -> attend(channel));
  }

  private void attend(SocketChannel channel) {
    try (channel) {
      if (socket == null || socket.admits(channel)) {
        calls.serve(channel, name -> socket != null || CallHandler.ATTENDED.contains(name));
      }
    } catch (IOException _) {
      // The caller has gone.
    } finally {
      timer.ended();
    }
  }

  private void leaveWhenRested() {
    while (true) {
      // No call begins while this is held, so whoever has yet to hear hello starts another process.
      synchronized (timer) {
        if (!timer.left().isPositive()) {
          System.exit(0);
        }
      }
      if (socket != null) {
        socket.touch();
      }
      LockSupport.parkNanos(Math.min(timer.left().toNanos(), TICK.toNanos()));
      if (timer.rested().compareTo(TICK) > 0
          && Runtime.getRuntime().totalMemory() > LARGE_HEAP_BYTES) {
        System.gc();
      }
    }
  }
}
