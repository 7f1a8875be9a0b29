package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.spool.FieldRecord;
import dev.allot.agent.spool.FileSpool;
import dev.allot.agent.spool.RunFile;
import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.RunId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Installs and runs the native supervisor program, with none of the agent's variables. */
public final class SupervisorProgram {
  private static final String RESOURCE = "allot-supervisor";
  private static final String PMI_LIBRARY = "libpmi.so";

  private final Path program;
  private final String spool;
  private final String rootRule;
  private final Duration killGrace;

  private SupervisorProgram(Path program, Path spool, boolean allowRoot, Duration killGrace) {
    this.program = program;
    this.spool = spool.toString();
    this.rootRule = allowRoot ? "allow-root" : "refuse-root";
    this.killGrace = killGrace;
  }

  /** Copies the program into the spool, named by its content so that no running one is replaced. */
  public static SupervisorProgram install(FileSpool spool, boolean allowRoot, Duration killGrace)
      throws IOException {
    installPmiLibrary(spool);
    PamService.installIfAbsent(spool);
    // A pod's copy is linked with the libraries that come along with it.
    String own = System.getProperty("allot.supervisor");
    byte[] bytes = own == null ? resource(RESOURCE) : Files.readAllBytes(Path.of(own));
    Path program = spool.folder().resolve("bin").resolve(RESOURCE + "-" + hash(bytes));
    if (!Files.exists(program)) {
      spool.replace(program, bytes);
    }
    if (!Files.isExecutable(program)) {
      throw new IOException(
          "Cannot run %s. Choose a spool on a file system that is not mounted noexec."
              .formatted(program));
    }
    return new SupervisorProgram(program, spool.folder(), allowRoot, killGrace);
  }

  /** Tasks inherit it open, and load it again as their owner. */
  private static void installPmiLibrary(FileSpool spool) throws IOException {
    Path library = spool.folder().resolve("bin").resolve(PMI_LIBRARY);
    byte[] bytes = resource(PMI_LIBRARY);
    if (!Files.exists(library) || !Arrays.equals(bytes, Files.readAllBytes(library))) {
      spool.replace(library, bytes);
    }
    Files.setPosixFilePermissions(library, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream resource = SupervisorProgram.class.getResourceAsStream(name)) {
      if (resource == null) {
        throw new IOException("This build has no " + name + ". Build it with ./mvnw package.");
      }
      return resource.readAllBytes();
    }
  }

  /** Starts the process behind a {@link SupervisorLauncher}. */
  Process launcher() throws IOException {
    return start("launch", spool, rootRule, Long.toString(killGrace.toMillis()));
  }

  /**
   * Says of each library that it loads on demand whether it is there, as "tls=1" and
   * "pmix=VERSION".
   */
  List<String> libraries() throws IOException {
    try (InputStream answer = start("libraries").getInputStream()) {
      return List.of(new String(answer.readAllBytes(), UTF_8).split("\0", -1));
    }
  }

  /** Ends a claimed run whose supervisor is gone. */
  void settle(RunId id) throws IOException, InterruptedException {
    finish(start("settle", spool, RunFile.stem(id)));
  }

  /** Runs a program of the site's, and throws a sentence that begins with the title if it fails. */
  void hook(String title, Path hook, Duration limit, List<String> variables)
      throws IOException, InterruptedException {
    Stream<String> words =
        Stream.of("hook", title, Long.toString(limit.toMillis()), hook.toString());
    finish(start(Stream.concat(words, variables.stream()).toArray(String[]::new)));
  }

  /**
   * Waits so long, and gives the instructions per cycle of these CPUs meanwhile; 0 if they cannot
   * be counted.
   */
  public double instructionsPerCycle(List<Integer> cpus, Duration time)
      throws InterruptedException {
    try {
      Process counter =
          start(
              Stream.concat(
                      Stream.of("count", Long.toString(time.toMillis())),
                      cpus.stream().map(String::valueOf))
                  .toArray(String[]::new));
      try (InputStream output = counter.getInputStream()) {
        finish(counter);
        return Double.parseDouble(new String(output.readAllBytes(), UTF_8));
      }
    } catch (IOException _) {
      Thread.sleep(time);
      return 0;
    }
  }

  /** Starts to copy a file to the process's output. It is followed until the input is closed. */
  public Process read(OutputQuery query) throws IOException {
    FieldRecord fields =
        new FieldRecord()
            .add("owner", query.getOwner())
            .add("path", query.getPath())
            .add("offset", query.getOffset())
            .complete();
    Process reader = start("read", rootRule);
    reader.getOutputStream().write(fields.bytes());
    reader.getOutputStream().flush();
    return reader;
  }

  /** Waits for the program to exit, and throws what it said if it failed. */
  public static void finish(Process process) throws IOException, InterruptedException {
    int status = process.waitFor();
    try (InputStream errors = process.getErrorStream()) {
      if (status != 0) {
        String sentence = new String(errors.readAllBytes(), UTF_8);
        throw new IOException(
            sentence.isEmpty() ? "The supervisor exited with status " + status + "." : sentence);
      }
    }
  }

  private Process start(String... arguments) throws IOException {
    List<String> command =
        Stream.concat(Stream.of(program.toString()), Stream.of(arguments)).toList();
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    // Each fork would otherwise look up its functions anew.
    builder.environment().put("LD_BIND_NOW", "1");
    return builder.start();
  }

  private static String hash(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }
}
