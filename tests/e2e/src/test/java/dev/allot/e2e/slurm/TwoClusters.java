package dev.allot.e2e.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A real Slurm and Allot, both with the same site, which run the same lines of shell. */
final class TwoClusters implements AutoCloseable {
  static final Path FILES = Product.ROOT.resolve("tests/e2e/src/test/resources/differential");

  /** What a line did. The output ends with the exit status. */
  record Result(String output, String errors) {
    boolean failed() {
      return !output.endsWith("status 0\n");
    }
  }

  record Comparison(String line, Result slurm, Result allot) {
    boolean agrees() {
      return slurm.output().equals(allot.output());
    }

    /** A field that Allot leaves blank, and says so. */
    boolean isWarnedOf() {
      return allot.errors().contains("warning: not recorded");
    }

    @Override
    public String toString() {
      return "%n$ %s%nSlurm:%n%s%sAllot:%n%s%s"
          .formatted(line, slurm.output(), slurm.errors(), allot.output(), allot.errors());
    }
  }

  private final Path work = Scratch.folder("differential");
  private final Path state = Files.createTempDirectory("allot-slurm-");
  private final Child daemons;
  private final Up up;

  TwoClusters() throws IOException {
    daemons =
        new Child(
            work,
            Map.of(),
            List.of(
                Product.ROOT.resolve("tests/e2e/src/test/isolated/throwaway-slurm").toString(),
                Objects.requireNonNull(
                    System.getenv("REAL_SLURM"), "Set REAL_SLURM, as .ci/run does"),
                state.toString(),
                FILES.resolve("site").toString()));
    daemons.awaitOutput("Slurm is ready");
    up =
        new Up(
            Product.HOME.resolve("allot"),
            work,
            "--slurm-conf=" + FILES.resolve("site/slurm.conf"));
  }

  List<Comparison> compare(List<String> lines) throws IOException {
    Child slurm = start("slurm", "PATH=" + state + "/bin:$PATH", lines);
    List<Result> ours = onAllot(lines);
    List<Result> theirs = results(slurm, lines);
    return IntStream.range(0, lines.size())
        .mapToObj(i -> new Comparison(lines.get(i), theirs.get(i), ours.get(i)))
        .toList();
  }

  List<Result> onAllot(List<String> lines) throws IOException {
    return results(start("allot", ". '" + up.env + "'", lines), lines);
  }

  private Child start(String side, String preparation, List<String> lines) throws IOException {
    Path folder = Files.createDirectories(work.resolve(side));
    Files.write(folder.resolve("cases"), lines);
    return new Child(
        folder,
        Map.of(),
        List.of(
            "bash",
            "-c",
            preparation + "; exec \"$0\" cases",
            FILES.resolve("run-cases").toString()));
  }

  private static List<Result> results(Child shell, List<String> lines) throws IOException {
    shell.awaitExit(Duration.ofMinutes(10));
    List<Result> results =
        Stream.of(shell.output().split("(?m)^=== .*\\n", -1))
            .skip(1)
            .map(record -> record.split("(?m)(?=^stderr: )", 2))
            .map(parts -> new Result(parts[0], parts.length > 1 ? parts[1] : ""))
            .toList();
    assertThat(results).as(shell.output()).hasSameSizeAs(lines);
    return results;
  }

  @Override
  public void close() throws IOException {
    up.close();
    daemons.close();
    FileSystemUtils.deleteRecursively(state);
  }
}
