package dev.allot.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Folders that stay in the module's target/scratch until the next clean, so that their logs can be
 * read.
 */
public final class Scratch {
  private Scratch() {}

  public static Path folder(String name) throws IOException {
    Path parent = Files.createDirectories(Path.of("target/scratch"));
    return Files.createTempDirectory(parent, name + "-").toRealPath();
  }
}
