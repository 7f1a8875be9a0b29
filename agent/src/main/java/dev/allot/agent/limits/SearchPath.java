package dev.allot.agent.limits;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Finds a program as a shell does. */
public final class SearchPath {
  private SearchPath() {}

  public static String own() {
    return System.getenv().getOrDefault("PATH", "");
  }

  public static Optional<Path> find(String searchPath, String name) {
    return Arrays.stream(searchPath.split(":", -1))
        .map(folder -> Path.of(folder, name))
        .filter(program -> program.isAbsolute() && Files.isExecutable(program))
        .findFirst();
  }
}
