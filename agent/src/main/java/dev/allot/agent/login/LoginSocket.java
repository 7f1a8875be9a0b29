package dev.allot.agent.login;

import static java.lang.System.Logger.Level.DEBUG;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.security.auth.module.UnixSystem;
import dev.allot.api.internal.v1.LoginAnswer;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import jdk.net.ExtendedSocketOptions;

/** The Unix socket on which commands get tokens. The kernel says which user is calling. */
final class LoginSocket implements Closeable {
  private static final System.Logger LOG = System.getLogger(LoginSocket.class.getName());
  private static final int MOST_CALLERS = 64;
  private static final int BACKLOG = 1024;
  private static final int TYPE_BITS = 0xF000;
  private static final int SOCKET_TYPE = 0xC000;
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;

  private final ServerSocketChannel listener;

  LoginSocket(Path path) throws IOException {
    prepareFolder(path.toAbsolutePath().resolveSibling(".").normalize());
    removeStale(path);
    listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    listener.bind(UnixDomainSocketAddress.of(path), BACKLOG);
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
  }

  /** Answers callers by their Unix names until the socket is closed. */
  void serve(Function<String, LoginAnswer> answers) throws IOException, InterruptedException {
    Semaphore room = new Semaphore(MOST_CALLERS);
    while (true) {
      room.acquire();
      SocketChannel caller = listener.accept();
      // A platform thread, because the look-up of a name may wait for a directory server.
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try (caller) {
                  String user =
                      caller.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
                  answers.apply(user).writeTo(Channels.newOutputStream(caller));
                } catch (IOException e) {
                  LOG.log(DEBUG, "A caller left before its answer", e);
                } finally {
                  room.release();
                }
              });
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  /** Whoever can replace the socket can send other users' commands to a server of their own. */
  private static void prepareFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectory(folder);
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    if (!Files.getAttribute(folder, "unix:uid").equals((int) new UnixSystem().getUid())
        || ((int) Files.getAttribute(folder, "unix:mode") & WRITABLE_BY_OTHERS) != 0) {
      throw new IOException(
          "Other users can write to %s. Choose a folder that the agent's user owns, and chmod go-w it."
              .formatted(folder));
    }
  }

  private static void removeStale(Path path) throws IOException {
    if (!Files.exists(path, NOFOLLOW_LINKS)) {
      return;
    }
    if (((int) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) & TYPE_BITS) != SOCKET_TYPE) {
      throw new IOException("It exists and is not a socket. Choose another path.");
    }
    try (SocketChannel _ = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      throw new IOException("Another program listens there. Stop it, or choose another path.");
    } catch (ConnectException _) {
      Files.delete(path);
    }
  }
}
