package dev.allot.agent.care;

import static java.util.Objects.requireNonNull;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.ResourceLimit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The agent's options for prologs, epilogs, health checks, scratch folders and timeouts. */
public final class CareOptions {
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
  private static final long MOST_SECONDS = 86_400;

  @Option(
      names = "--prolog",
      paramLabel = "PROGRAM",
      description = "Runs before each job. May be repeated.")
  private List<Path> prologs = new ArrayList<>();

  @Option(
      names = "--epilog",
      paramLabel = "PROGRAM",
      description = "Runs after each job. May be repeated.")
  private List<Path> epilogs = new ArrayList<>();

  @Option(
      names = "--health-check",
      paramLabel = "PROGRAM",
      description = "Runs at intervals. The node is drained while it fails.")
  private @Nullable Path healthCheck;

  @Option(
      names = "--health-interval",
      paramLabel = "SECONDS",
      description = "The time between health checks. Default: 300.")
  private @Nullable Long healthSeconds;

  @Option(
      names = "--reboot-program",
      paramLabel = "PROGRAM",
      description = "Restarts the machine for \"allot nodes reboot\", such as /sbin/reboot.")
  private @Nullable Path rebootProgram;

  @Option(
      names = "--hook-timeout",
      paramLabel = "SECONDS",
      description = "The time that each of these programs may take. Default: ${DEFAULT-VALUE}.")
  private long hookSeconds = CareSettings.Periods.USUAL.hook().toSeconds();

  @Option(
      names = "--launch-timeout",
      paramLabel = "SECONDS",
      description = "The time to find a job's owner and open its files. Default: ${DEFAULT-VALUE}.")
  private long launchSeconds = CareSettings.Periods.USUAL.launch().toSeconds();

  @Option(
      names = "--unkillable-timeout",
      paramLabel = "SECONDS",
      description = "The time after KILL until the node is drained. Default: ${DEFAULT-VALUE}.")
  private long unkillableSeconds = CareSettings.Periods.USUAL.unkillable().toSeconds();

  @Option(
      names = "--scratch",
      paramLabel = "DIR",
      description = "Holds each job's $TMPDIR. Default: a private folder in /tmp.")
  private @Nullable Path scratch;

  @Option(
      names = "--shared-tmp",
      description = "Give jobs in a cgroup no /tmp and /dev/shm of their own.")
  private boolean sharedTmp;

  @Option(
      names = "--keep-limits",
      paramLabel = "NAMES",
      description =
          "Resource limits that jobs do not take from their submitter, such as CPU,AS or ALL.")
  private String keptLimits = "NONE";

  /** Throws {@link IllegalArgumentException}, with a message for users, if an option is bad. */
  public CareSettings care() {
    if (healthSeconds != null && healthCheck == null) {
      throw new IllegalArgumentException("--health-interval has no effect without --health-check.");
    }
    try {
      return new CareSettings(
          programs("--prolog", prologs),
          programs("--epilog", epilogs),
          program("--health-check", healthCheck),
          program("--reboot-program", rebootProgram),
          scratch == null ? null : guarded(scratch),
          sharedTmp,
          ResourceLimit.parse(keptLimits),
          rebootProgram == null ? "" : Files.readString(BOOT_ID).strip(),
          new CareSettings.Periods(
              period("--hook-timeout", hookSeconds),
              period("--launch-timeout", launchSeconds),
              period("--unkillable-timeout", unkillableSeconds),
              healthSeconds == null
                  ? CareSettings.Periods.USUAL.healthInterval()
                  : period("--health-interval", healthSeconds)));
    } catch (SyntaxException e) {
      throw new IllegalArgumentException("--keep-limits: " + e.getMessage() + ".", e);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + e.getMessage() + ".", e);
    }
  }

  private static List<Path> programs(String flag, List<Path> paths) {
    return paths.stream().map(path -> requireNonNull(program(flag, path))).toList();
  }

  private static @Nullable Path program(String flag, @Nullable Path path) {
    if (path != null && !(Files.isRegularFile(path) && Files.isExecutable(path))) {
      throw new IllegalArgumentException(
          "%s %s is not a program. Give the path of an executable file, with no arguments."
              .formatted(flag, path));
    }
    return path == null ? null : path.toAbsolutePath();
  }

  /** Others must not be able to write it, or they could create a job's folder first. */
  private static Path guarded(Path folder) throws IOException {
    if (!Files.isDirectory(folder)
        || !Files.isWritable(folder)
        || !Collections.disjoint(
            Files.getPosixFilePermissions(folder),
            Set.of(PosixFilePermission.GROUP_WRITE, PosixFilePermission.OTHERS_WRITE))) {
      throw new IllegalArgumentException(
          "--scratch %s must be a folder that only the agent's user can write. Make it with mode 755."
              .formatted(folder));
    }
    return folder.toRealPath();
  }

  private static Duration period(String flag, long seconds) {
    if (seconds < 1 || seconds > MOST_SECONDS) {
      throw new IllegalArgumentException(flag + " is out of range. Give 1 to 86400 seconds.");
    }
    return Duration.ofSeconds(seconds);
  }
}
