package dev.allot.agent.limits;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One hardware thread, as the kernel numbers and places it. */
public record Cpu(int id, int socket, int numaNode, int core) {
  /** What the threads of one core have in common. */
  List<Integer> place() {
    return List.of(socket, numaNode, core);
  }

  /** The CPUs that this process may use; none where the system does not say. */
  public static List<Cpu> allowed() {
    return allowed(Path.of("/proc/self/status"), Path.of("/sys/devices/system/cpu"));
  }

  static List<Cpu> allowed(Path status, Path folder) {
    if (!Files.exists(status)) {
      return List.of();
    }
    try {
      List<Cpu> cpus = new ArrayList<>();
      for (String line : Files.readAllLines(status)) {
        if (line.startsWith("Cpus_allowed_list:")) {
          for (String range : line.substring(line.indexOf(':') + 1).strip().split(",", -1)) {
            String[] ends = range.split("-", -1);
            for (int id = Integer.parseInt(ends[0]);
                id <= Integer.parseInt(ends[ends.length - 1]);
                id++) {
              cpus.add(read(id, folder.resolve("cpu" + id)));
            }
          }
        }
      }
      return cpus;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read this machine's CPUs (" + e + ").", e);
    }
  }

  /** A container may hide the topology. Its CPUs then count as cores of one socket. */
  private static Cpu read(int id, Path folder) throws IOException {
    if (!Files.exists(folder.resolve("topology/core_id"))) {
      return new Cpu(id, 0, 0, id);
    }
    try (Stream<Path> entries = Files.list(folder)) {
      int node =
          entries
              .map(entry -> String.valueOf(entry.getFileName()))
              .filter(name -> name.matches("node\\d+"))
              .mapToInt(name -> Integer.parseInt(name.substring("node".length())))
              .findAny()
              .orElse(0);
      return new Cpu(
          id,
          number(folder.resolve("topology/physical_package_id")),
          node,
          number(folder.resolve("topology/core_id")));
    }
  }

  private static int number(Path file) throws IOException {
    return Integer.parseInt(Files.readString(file).strip());
  }
}
