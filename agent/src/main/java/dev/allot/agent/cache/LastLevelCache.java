package dev.allot.agent.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The ways and size of the last-level cache. Both are 0 if the system does not report them. */
record LastLevelCache(int ways, long bytes) {
  /** Reads a CPU's folder of caches in sysfs. */
  static LastLevelCache read(Path caches) throws IOException {
    LastLevelCache last = new LastLevelCache(0, 0);
    long highest = 0;
    for (int index = 0; Files.isDirectory(caches.resolve("index" + index)); index++) {
      Path cache = caches.resolve("index" + index);
      long level = number(cache.resolve("level"));
      if (level > highest) {
        highest = level;
        last =
            new LastLevelCache(
                (int) number(cache.resolve("ways_of_associativity")),
                number(cache.resolve("size")) << 10);
      }
    }
    return last;
  }

  /** Sizes are in KiB, and end in K. */
  private static long number(Path file) throws IOException {
    return Files.exists(file) ? Long.parseLong(Files.readString(file).strip().replace("K", "")) : 0;
  }
}
