package dev.allot.cli.warm;

import dev.allot.cli.shell.CallingProcess;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;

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

  private final Path socket;
  private final Optional<Object> identity;
  private final UserPrincipal owner;
  private final Commands commands;
  private final RestTimer timer = new RestTimer(System.getenv());

  WarmServer(Path socket, Commands commands) throws IOException {
    this.socket = socket;
    identity = identity(socket);
    owner = Files.getOwner(socket);
    this.commands = commands;
  }

  /** Serves until it has rested for long enough, and then ends the JVM. */
  public static void serve(Path socket, Commands commands) {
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
    Runtime.getRuntime().addShutdownHook(new Thread(this::tidy));
    accept(listener);
    Thread.ofPlatform().daemon().start(this::leaveWhenRested);
  }

  private void accept(ServerSocketChannel listener) throws IOException {
    SocketChannel channel = listener.accept();
    timer.began();
    Thread.ofVirtual().start(() -> attend(channel));
  }

  /**
   * A command whose caller is killed is interrupted, so that it does nothing more in their name.
   */
  private void attend(SocketChannel channel) {
    try (channel) {
      // The folder keeps other users out, but not root.
      if (channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(owner)) {
        CallerLink link = new CallerLink(channel);
        link.send(new Frame(Frame.HELLO, new byte[0]));
        Frame call = link.receive();
        if (call.type() == Frame.CALL) {
          run(link, new RemoteProcess(link, call));
        }
      }
    } catch (IOException _) {
      // The caller has gone.
    } finally {
      timer.ended();
    }
  }

  private void run(CallerLink link, RemoteProcess caller) throws IOException {
    List<String> words = caller.words();
    Map<String, String> environment = caller.environment();
    if (needsOwnProcess(words, environment)) {
      link.send(new Frame(Frame.DIRECTLY, new byte[0]));
      return;
    }
    link.send(Repeat.of(words).begin(words.getFirst()));
    Thread command = Thread.currentThread();
    Thread.ofVirtual()
        .start(
            () -> {
              link.listen();
              command.interrupt();
            });
    int status =
        commands.run(
            words,
            environment,
            caller.directory(),
            link.input(),
            link.output(Frame.OUTPUT),
            link.output(Frame.ERROR),
            caller);
    link.send(new Frame(Frame.EXIT, new byte[] {(byte) status}));
  }

  /** A job that requeues itself is sent TERM at once, which only the launcher has it outlive. */
  private static boolean needsOwnProcess(List<String> words, Map<String, String> environment) {
    return words.getFirst().equals("scontrol")
        && words.size() > 1
        && words.get(1).startsWith("requeue")
        && environment.containsKey("SLURM_JOB_ID");
  }

  private void leaveWhenRested() {
    while (true) {
      // No call begins while this is held, so whoever has yet to hear hello starts another process.
      synchronized (timer) {
        if (!timer.left().isPositive()) {
          System.exit(0);
        }
      }
      // Others take a socket that is a day old for that of a killed process.
      boolean _ = socket.toFile().setLastModified(System.currentTimeMillis());
      LockSupport.parkNanos(Math.min(timer.left().toNanos(), TICK.toNanos()));
      if (timer.rested().compareTo(TICK) > 0
          && Runtime.getRuntime().totalMemory() > LARGE_HEAP_BYTES) {
        System.gc();
      }
    }
  }

  /**
   * Removes its socket, unless another has taken its place, and those that killed processes left a
   * day ago or more.
   */
  private void tidy() {
    long dayAgo = System.currentTimeMillis() - Duration.ofDays(1).toMillis();
    for (File file :
        Objects.requireNonNullElse(socket.resolveSibling(".").toFile().listFiles(), new File[0])) {
      if (identity(file.toPath()).equals(identity) || file.lastModified() < dayAgo) {
        boolean _ = file.delete();
      }
    }
  }

  private static Optional<Object> identity(Path file) {
    try {
      return Optional.ofNullable(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
