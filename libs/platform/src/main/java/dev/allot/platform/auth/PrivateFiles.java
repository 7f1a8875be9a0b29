package dev.allot.platform.auth;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes files that only their owner may read. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Makes a folder, unless it exists, that only its owner can enter. Its parent must exist. */
  public static void createFolder(Path folder) throws IOException {
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Replaces a file in one step with one that is on disk and that only its owner can read. */
  public static void write(Path file, String text) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    Path draft = Files.createTempFile(folder, ".draft", "");
    Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
