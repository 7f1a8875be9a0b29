package dev.allot.cli.warm;

import java.io.File;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import jdk.net.ExtendedSocketOptions;

/** The file at which a user's warm process listens. */
final class SocketFile {
  private final Path path;
  private final Optional<Object> identity;
  private final UserPrincipal owner;

  SocketFile(Path path) throws IOException {
    this.path = path;
    identity = identity(path);
    owner = Files.getOwner(path);
  }

  /** The folder keeps other users out, but not root. */
  boolean admits(SocketChannel channel) throws IOException {
    return channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(owner);
  }

  /** Others take a socket that is a day old for that of a killed process. */
  void touch() {
    boolean _ = path.toFile().setLastModified(System.currentTimeMillis());
  }

  /**
   * Removes it, unless another has taken its place, and those that killed processes left a day ago
   * or more.
   */
  void tidy() {
    long dayAgo = System.currentTimeMillis() - Duration.ofDays(1).toMillis();
    for (File file :
        Objects.requireNonNullElse(path.resolveSibling(".").toFile().listFiles(), new File[0])) {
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
