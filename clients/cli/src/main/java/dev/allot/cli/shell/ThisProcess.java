package dev.allot.cli.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.launch.ResourceLimit;
import java.io.Console;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * The arguments, variables and limits of this process, for a job or a step to inherit. A JVM
 * replaces bytes that are not UTF-8, so those are read again from /proc, as {@link RawText}.
 */
public final class ThisProcess implements CallingProcess {
  private static final char REPLACED = '\uFFFD';

  private final Path directory;
  private final boolean hasStreams;
  private final UnixUsers users = new LocalUsers();

  /** A command that is given other streams than this process's is never on a terminal. */
  public ThisProcess(Path directory, boolean hasStreams) {
    this.directory = directory;
    this.hasStreams = hasStreams;
  }

  @Override
  public String callId() {
    return "";
  }

  @Override
  @SuppressWarnings(
      "SystemConsoleNull") // Since JDK 25 there is again no console without a terminal.
  public boolean isOnTerminal() {
    Console console = hasStreams ? System.console() : null;
    return console != null && console.isTerminal();
  }

  /** The launcher passes it, since a JVM cannot ask. */
  @Override
  public OptionalInt umask() {
    String umask = System.getProperty("allot.umask");
    return umask == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(umask.strip(), 8));
  }

  @Override
  public String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException _) {
      return "";
    }
  }

  @Override
  public Attendant attendant() {
    throw new CommandException(
        "this command cannot run in a JVM alone; call it by its name in Allot's bin folder");
  }

  @Override
  public UnixUsers users() {
    return users;
  }

  @Override
  public byte[] read(String file, int most) throws IOException {
    try (InputStream in = Files.newInputStream(directory.resolve(file))) {
      return in.readNBytes(most);
    }
  }

  @Override
  public void write(String file, byte[] content) throws IOException {
    Files.write(directory.resolve(file), content);
  }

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
  @Override
  public Map<String, Long> softLimits() {
    String files = System.getProperty("allot.files");
    if (files == null) {
      return Map.of();
    }
    Map<String, Long> limits = ResourceLimit.soft(new String(ofSelf("limits"), ISO_8859_1));
    limits.put(ResourceLimit.NOFILE.name(), ResourceLimit.amount(files));
    return limits;
  }

  public static boolean isReplaced(String text) {
    return text.indexOf(REPLACED) >= 0;
  }

  private static List<String> entries(String file) {
    List<String> parts = List.of(RawText.decode(ofSelf(file)).split("\0", -1));
    return parts.subList(0, parts.size() - 1);
  }

  /** Returns no bytes on a system without /proc. */
  private static byte[] ofSelf(String file) {
    try (InputStream in = new FileInputStream("/proc/self/" + file)) {
      return in.readAllBytes();
    } catch (IOException _) {
      return new byte[0];
    }
  }
}
