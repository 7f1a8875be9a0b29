package dev.allot.agent.spool;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;

/** Keeps a second agent out of a spool. It is released when the process dies. */
final class SpoolLock implements Closeable {
  /** Closing any channel of a file gives up the whole process's lock, so none is opened twice. */
  private static final Set<Path> HELD = new HashSet<>();

  private final Path file;
  private final FileChannel channel;

  private SpoolLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static SpoolLock take(Path spool) throws IOException {
    Path file = spool.resolve("lock");
    synchronized (HELD) {
      if (!HELD.contains(file)) {
        FileChannel channel = FileChannel.open(file, CREATE, WRITE);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        if (channel.tryLock() != null) {
          HELD.add(file);
          return new SpoolLock(file, channel);
        }
        channel.close();
      }
    }
    throw new IOException(
        "Another agent uses the spool %s. Stop it, or choose another spool.".formatted(spool));
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      if (channel.isOpen()) {
        channel.close();
        HELD.remove(file);
      }
    }
  }
}
