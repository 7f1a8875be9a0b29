package dev.allot.cli.steps.streams;

import com.google.protobuf.ByteString;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The caller's X display.
 *
 * @param authority an entry of an Xauthority file with its cookie, good for any host and display
 */
public record XDisplay(SocketAddress address, ByteString authority) {
  private static final Pattern NAME = Pattern.compile("(.*):([1-5]?\\d{1,4})(?:\\.\\d+)?");
  private static final int FIRST_PORT = 6000;
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final short ANY_FAMILY = (short) 0xffff;
  private static final ByteString COOKIE = ByteString.copyFromUtf8("MIT-MAGIC-COOKIE-1");

  public static XDisplay of(Shell shell) {
    Matcher name = NAME.matcher(shell.environment().getOrDefault("DISPLAY", ""));
    if (!name.matches() || FIRST_PORT + Integer.parseInt(name.group(2)) > Character.MAX_VALUE) {
      throw new CommandException(
          "No DISPLAY variable set, cannot setup x11 forwarding; log in with ssh -X");
    }
    String host = name.group(1);
    SocketAddress address =
        host.isEmpty() || host.equals("unix")
            ? UnixDomainSocketAddress.of("/tmp/.X11-unix/X" + name.group(2))
            : new InetSocketAddress(host, FIRST_PORT + Integer.parseInt(name.group(2)));
    String file =
        shell
            .environment()
            .getOrDefault(
                "XAUTHORITY", shell.environment().getOrDefault("HOME", "") + "/.Xauthority");
    try {
      ByteString cookie =
          cookie(
                  ByteBuffer.wrap(shell.process().read(file, MAX_FILE_BYTES)),
                  name.group(2),
                  shell.process().hostName())
              .orElseThrow(() -> new IOException("it has none for this display"));
      ByteBuffer entry =
          ByteBuffer.allocate(10 + COOKIE.size() + cookie.size())
              .putShort(ANY_FAMILY)
              .putShort((short) 0)
              .putShort((short) 0);
      entry
          .putShort((short) COOKIE.size())
          .put(COOKIE.toByteArray())
          .putShort((short) cookie.size())
          .put(cookie.toByteArray());
      return new XDisplay(address, ByteString.copyFrom(entry.array()));
    } catch (IOException | BufferUnderflowException e) {
      throw new CommandException(
          "cannot read the display's cookie from %s (%s); log in with ssh -X"
              .formatted(file, Objects.requireNonNullElse(e.getMessage(), "it is cut short")));
    }
  }

  /** A shared home has the entries of several hosts, of which this one's is taken first. */
  private static Optional<ByteString> cookie(ByteBuffer entries, String number, String host) {
    ByteString found = null;
    while (entries.hasRemaining()) {
      entries.getShort();
      String address = counted(entries).toStringUtf8();
      String display = counted(entries).toStringUtf8();
      boolean fits =
          counted(entries).equals(COOKIE) && (display.isEmpty() || display.equals(number));
      ByteString data = counted(entries);
      if (fits && (found == null || address.equals(host))) {
        found = data;
      }
    }
    return Optional.ofNullable(found);
  }

  private static ByteString counted(ByteBuffer entries) {
    return ByteString.copyFrom(entries, Short.toUnsignedInt(entries.getShort()));
  }
}
