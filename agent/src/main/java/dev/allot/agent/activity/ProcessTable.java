package dev.allot.agent.activity;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The processes of this machine at one moment. It has none on a system without /proc. */
final class ProcessTable {
  private static final long MICROS_PER_TICK = 10_000;

  // Among the fields of /proc/PID/stat that follow the name.
  private static final int PARENT = 1;
  private static final int USER_TIME = 11;
  private static final int CHILDREN_USER_TIME = 13;
  private static final int VIRTUAL_BYTES = 20;
  private static final int RESIDENT_PAGES = 21;

  /** What some processes have used, together with the children of theirs that have ended. */
  record Use(long cpuMicros, long residentBytes, long virtualBytes) {
    static final Use NONE = new Use(0, 0, 0);

    Use plus(Use other) {
      return new Use(
          cpuMicros + other.cpuMicros,
          residentBytes + other.residentBytes,
          virtualBytes + other.virtualBytes);
    }
  }

  /** Of the CPU time in its use, the reaped part is that of children that have ended. */
  record Entry(long id, String name, Use use, long reapedMicros) {}

  private final Path proc;
  private final Map<Long, Entry> entries = new HashMap<>();
  private final Map<Long, List<Entry>> children = new HashMap<>();

  ProcessTable(Path proc, long pageBytes) {
    this.proc = proc;
    for (String name : Objects.requireNonNullElse(proc.toFile().list(), new String[0])) {
      String stat = Character.isDigit(name.charAt(0)) ? read(name + "/stat") : "";
      int close = stat.lastIndexOf(')');
      String[] fields = stat.substring(close + 1).strip().split(" ", RESIDENT_PAGES + 2);
      if (fields.length > RESIDENT_PAGES) {
        long reaped = micros(fields, CHILDREN_USER_TIME);
        Entry entry =
            new Entry(
                Long.parseLong(name),
                stat.substring(stat.indexOf('(') + 1, close),
                new Use(
                    micros(fields, USER_TIME) + reaped,
                    Long.parseLong(fields[RESIDENT_PAGES]) * pageBytes,
                    Long.parseUnsignedLong(fields[VIRTUAL_BYTES])),
                reaped);
        entries.put(entry.id(), entry);
        children.computeIfAbsent(Long.valueOf(fields[PARENT]), _ -> new ArrayList<>()).add(entry);
      }
    }
  }

  /** The size of this kernel's pages. */
  static long pageBytes() {
    try (Stream<String> lines =
        Files.lines(Path.of("/proc/self/smaps"), StandardCharsets.ISO_8859_1)) {
      return lines
          .filter(line -> line.startsWith("KernelPageSize:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
          .findFirst()
          .orElse(4096);
    } catch (IOException _) {
      return 4096;
    }
  }

  Optional<Entry> find(long id) {
    return Optional.ofNullable(entries.get(id));
  }

  List<Entry> childrenOf(long id) {
    return children.getOrDefault(id, List.of());
  }

  /** Of a process and all below it. */
  Use useOfTree(Entry root) {
    Use sum = Use.NONE;
    Set<Long> seen = new HashSet<>();
    for (Deque<Entry> open = new ArrayDeque<>(List.of(root)); !open.isEmpty(); ) {
      Entry next = open.remove();
      if (seen.add(next.id())) {
        sum = sum.plus(next.use());
        open.addAll(childrenOf(next.id()));
      }
    }
    return sum;
  }

  /** The value that a process was started with, or the empty string. */
  String variable(Entry process, String name) {
    return Stream.of(read(process.id() + "/environ").split("\0", -1))
        .filter(entry -> entry.startsWith(name + "="))
        .map(entry -> entry.substring(name.length() + 1))
        .findFirst()
        .orElse("");
  }

  private static long micros(String[] fields, int userTime) {
    return (Long.parseLong(fields[userTime]) + Long.parseLong(fields[userTime + 1]))
        * MICROS_PER_TICK;
  }

  private String read(String file) {
    try (InputStream in = new FileInputStream(proc.resolve(file).toFile())) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    } catch (IOException _) {
      // The process has ended.
      return "";
    }
  }
}
