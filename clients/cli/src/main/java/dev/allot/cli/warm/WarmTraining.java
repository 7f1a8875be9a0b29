package dev.allot.cli.warm;

import dev.allot.slurm.launch.RawText;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Plays a caller of the warm process once, so that the classes for that are in the AOT cache. */
public final class WarmTraining {
  private WarmTraining() {}

  public static void run(Map<String, String> environment, WarmServer.Commands commands)
      throws IOException {
    Path folder = Files.createTempDirectory("allot-");
    Path socket = folder.resolve("socket");
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(socket);
    try (ServerSocketChannel listener =
            ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
        SocketChannel caller = SocketChannel.open(address)) {
      // There is none, but asking loads the classes.
      Channel _ = System.inheritedChannel();
      new WarmServer(socket, commands).begin(listener);
      StringBuilder call =
          new StringBuilder(
              String.join(
                  "\0",
                  "id",
                  "/",
                  "host",
                  "18",
                  "0",
                  "Max open files  1024  4096  files",
                  "3",
                  "sbatch",
                  "--wrap",
                  "true",
                  ""));
      environment.forEach(
          (name, value) -> call.append(name).append('=').append(value).append('\0'));
      CallerLink link = new CallerLink(caller);
      link.send(new Frame(Frame.CALL, RawText.encode(call.toString())));
      link.listen(_ -> {});
    } finally {
      Files.deleteIfExists(socket);
      Files.delete(folder);
    }
  }
}
