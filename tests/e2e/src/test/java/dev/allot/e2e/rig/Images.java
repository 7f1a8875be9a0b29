package dev.allot.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Scratch;
import dev.allot.testing.SuiteCleanup;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The four images, built once from docker/Dockerfile on a base made of this machine's own shell,
 * and run under buildah. It needs root.
 */
public final class Images {
  public static final List<String> NAMES = List.of("scheduler", "nodes", "accounting", "agent");

  private static final Path SCRIPTS = Product.ROOT.resolve("tests/e2e/src/test/resources/images");
  private static final Duration BUILD_PATIENCE = Duration.ofMinutes(10);

  private static Path folder;
  private static boolean built;

  private Images() {}

  /**
   * A command line for {@link Child} that runs a new container as the image's own user, in the
   * caller's network namespace. {@code stop()} sends TERM to its main process, and {@code kill()}
   * ends all its processes.
   *
   * @param mounts from a path in the container to a file or folder here, which keeps its owner and
   *     mode: uid 10001 must be able to use it. See {@link #writable}.
   * @param command replaces the entrypoint, unless it is empty
   */
  public static List<String> command(
      String image,
      Map<String, String> environment,
      Map<String, Path> mounts,
      List<String> command,
      List<String> args) {
    String container = buildah("from", "--quiet", "--pull-never", "localhost/allot-" + image);
    List<String> line = new ArrayList<>(List.of("bash", SCRIPTS.resolve("run").toString()));
    line.addAll(program());
    line.addAll(List.of("run", "--isolation=chroot", "--network=host", "--cap-drop=all"));
    if (mounts.containsKey("/etc/hosts")) {
      // Otherwise buildah's own file may cover it.
      line.add("--no-hosts");
    }
    environment.forEach((name, value) -> line.add("--env=" + name + "=" + value));
    // In order, so that a folder is mounted before what lies in it.
    new TreeMap<>(mounts)
        .forEach((inside, here) -> line.add("--volume=" + here.toAbsolutePath() + ":" + inside));
    line.addAll(List.of("--", container));
    line.addAll(command.isEmpty() ? entrypoint(image) : command);
    line.addAll(args);
    return line;
  }

  /** Writes an image as an archive that containerd imports as localhost/allot-NAME:0.1.0. */
  public static void save(String image, Path archive) {
    buildah(
        "push",
        "--quiet",
        "localhost/allot-" + image,
        "docker-archive:" + archive + ":localhost/allot-" + image + ":0.1.0");
  }

  /** Makes a folder that belongs to the images' user. */
  public static Path writable(Path path) throws IOException {
    return Files.setAttribute(Files.createDirectories(path), "unix:uid", 10_001);
  }

  /** Each image's name and unpacked size, a line each. */
  public static String sizes() {
    return buildah("images", "--format={{.Name}} {{.Size}}");
  }

  private static List<String> entrypoint(String image) {
    String format = "--format={{range .OCIv1.Config.Entrypoint}}{{println .}}{{end}}";
    return buildah("inspect", "--type=image", format, "localhost/allot-" + image).lines().toList();
  }

  private static String buildah(String... args) {
    build();
    return run(program(), List.of(args));
  }

  private static synchronized void build() {
    if (folder == null) {
      try {
        folder = Scratch.folder("images");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      // Every container is a whole copy of its image, too much to leave until the next clean.
      SuiteCleanup.closeAtExit(() -> run(List.of("rm", "-rf"), List.of("storage", "state")));
      run(List.of("bash", SCRIPTS.resolve("build").toString(), Product.ROOT.toString()), program());
      built = true;
    }
    assertThat(built).as("The images were built. See the logs in %s", folder).isTrue();
  }

  private static List<String> program() {
    return List.of(
        "buildah",
        "--storage-driver=vfs",
        "--root=" + folder.resolve("storage"),
        "--runroot=" + folder.resolve("state"));
  }

  private static String run(List<String> program, List<String> args) {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(program.stream(), args.stream()).toList());
    builder
        .directory(folder.toFile())
        .environment()
        .put("JAVA_HOME", System.getProperty("java.home"));
    try {
      Path out = Files.createTempFile(folder, "buildah-", ".out");
      Path log = Files.createTempFile(folder, "buildah-", ".log");
      Process process = builder.redirectOutput(out.toFile()).redirectError(log.toFile()).start();
      Waiting.await().atMost(BUILD_PATIENCE).until(() -> !process.isAlive());
      assertThat(process.exitValue()).as("%s: %s", args, Files.readString(log)).isZero();
      return Files.readString(out).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
