package dev.allot.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.launch.ResourceLimit;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The arguments, variables and limits of this process, for a job or a step to inherit. A JVM
 * replaces bytes that are not UTF-8, so those are read again from /proc, as {@link RawText}.
 */
public final class ThisProcess {
  private static final char REPLACED = '\uFFFD';

  private ThisProcess() {}

  public static List<String> arguments(List<String> decoded) {
    if (decoded.stream().noneMatch(ThisProcess::isReplaced)) {
      return decoded;
    }
    List<String> all = entries("cmdline");
    return all.size() < decoded.size()
        ? decoded
        : all.subList(all.size() - decoded.size(), all.size());
  }

  public static Map<String, String> environment() {
    Map<String, String> variables = new HashMap<>(System.getenv());
    if (variables
        .entrySet()
        .removeIf(one -> isReplaced(one.getKey()) || isReplaced(one.getValue()))) {
      for (String entry : entries("environ")) {
        String[] parts = entry.split("=", 2);
        if (parts.length == 2 && !parts[0].isEmpty()) {
          variables.putIfAbsent(parts[0], parts[1]);
        }
      }
    }
    return variables;
  }

  public static Path directory() {
    Path decoded = Path.of("").toAbsolutePath();
    try {
      return isReplaced(decoded.toString())
          ? Files.readSymbolicLink(Path.of("/proc/self/cwd"))
          : decoded;
    } catch (IOException _) {
      return decoded;
    }
  }

  /** The launcher passes the limit on open files, which a JVM raises. Without it there are none. */
  public static Map<String, Long> softLimits() {
    String files = System.getProperty("allot.files");
    if (files == null) {
      return Map.of();
    }
    Map<String, Long> limits = ResourceLimit.soft(new String(read("limits"), ISO_8859_1));
    limits.put(ResourceLimit.NOFILE.name(), ResourceLimit.amount(files));
    return limits;
  }

  public static boolean isReplaced(String text) {
    return text.indexOf(REPLACED) >= 0;
  }

  private static List<String> entries(String file) {
    List<String> parts = List.of(RawText.decode(read(file)).split("\0", -1));
    return parts.subList(0, parts.size() - 1);
  }

  /** Returns no bytes on a system without /proc. */
  private static byte[] read(String file) {
    try (InputStream in = new FileInputStream("/proc/self/" + file)) {
      return in.readAllBytes();
    } catch (IOException _) {
      return new byte[0];
    }
  }
}
