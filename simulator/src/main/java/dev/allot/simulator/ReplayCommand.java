package dev.allot.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.simulator.replay.NamedPolicy;
import dev.allot.simulator.report.HtmlReport;
import dev.allot.simulator.report.ScheduleCsv;
import dev.allot.simulator.site.PolicyChoice;
import dev.allot.simulator.site.Scenarios;
import dev.allot.simulator.workload.ReplayException;
import dev.allot.simulator.workload.WorkloadLog;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code allot replay}: reads the log, replays it under each policy, and writes reports. */
@Command(
    name = "allot replay",
    description =
        "Run the scheduler through a workload log, and compare policies. Needs no server.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  allot replay KTH-SP2.swf.gz --policy easy,default --out kth.csv",
      "  allot replay month.txt --policy site.yaml,default,next-year.yaml",
      "  allot replay SDSC-BLUE.swf.gz --topology torus:6x6x4"
    })
public final class ReplayCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "LOG",
      description = "In the Standard Workload Format, or from sacct -P; gzipped if it ends in .gz.")
  private Path logFile = Path.of("");

  @Option(
      names = "--policy",
      split = ",",
      paramLabel = "NAME|FILE",
      description = {
        "easy, sjbf, slurm, default, or settings as \"allot apply\" takes them.",
        "Several go side by side (default)."
      })
  private List<String> policies = new ArrayList<>();

  @Option(
      names = "--site",
      split = ",",
      paramLabel = "FILE",
      description = {
        "The nodes, partitions and accounts on which every policy runs: settings as YAML,",
        "or slurm.conf and the other files that \"allot import slurm\" takes."
      })
  private List<Path> siteFiles = new ArrayList<>();

  @Option(
      names = "--processors",
      paramLabel = "N",
      description = "The machine's size (the log's MaxProcs, or an export's peak).")
  private @Nullable Integer processors;

  @Option(
      names = "--topology",
      paramLabel = "SHAPE",
      description = {
        "Divide the processors among nodes, which jobs take whole:",
        "a topology.conf, tree:8x16 (8 leaves of 16 nodes), torus:8x8x4 or mesh:16x16.",
        "Add :rows to place a torus or mesh by rows instead of a Hilbert curve."
      })
  private @Nullable String topology;

  @Option(
      names = "--accounts",
      description =
          "Give the log's groups equal shares: group 7 is account g7. Without groups, user 7 is u7.")
  private boolean withAccounts;

  @Option(
      names = "--awards",
      paramLabel = "FILE.csv",
      description = "Give those accounts these awards, and report what each was delivered.")
  private @Nullable Path awardsFile;

  @Option(
      names = "--estimates",
      paramLabel = "N",
      description = "Estimate the start of every Nth job that waits, and report the errors.")
  private @Nullable Integer estimateEvery;

  @Option(
      names = "--out",
      paramLabel = "FILE.csv",
      description = "Write each job's start and end here.")
  private @Nullable Path csvFile;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Write a page with plots here (beside --out).")
  private @Nullable Path reportFile;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final Set<String> warned = new HashSet<>();
  private final PrintWriter out;
  private final PrintWriter err;

  private ReplayCommand(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  public static void main(String[] args) {
    System.exit(
        run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  static int run(PrintWriter out, PrintWriter err, String... args) {
    return new CommandLine(new ReplayCommand(out, err))
        .setExpandAtFiles(false)
        .setOut(out)
        .setErr(err)
        .execute(args);
  }

  @Override
  public Integer call() {
    try {
      replay();
      return 0;
    } catch (ReplayException | SyntaxException fault) {
      err.println("allot replay: " + fault.getMessage());
      return 2;
    } catch (IOException failure) {
      err.println("allot replay: cannot write the results: " + Printable.line(failure.toString()));
      return 1;
    }
  }

  private void replay() throws IOException {
    Path report = reportFile != null || csvFile == null ? reportFile : beside(csvFile);
    checkOutputs(Stream.of(csvFile, report).filter(Objects::nonNull).toList());
    if (estimateEvery != null && estimateEvery < 1) {
      throw new ReplayException("--estimates takes a count from 1, for every job that waits.");
    }
    PolicyChoice.All choices =
        PolicyChoice.read(
            policies.isEmpty() ? List.of(NamedPolicy.DEFAULT.toString()) : policies, siteFiles);
    WorkloadLog log = WorkloadLog.read(logFile);
    log.warnings().forEach(this::warn);
    Scenarios.Options options =
        new Scenarios.Options(processors, topology, withAccounts, awardsFile);
    Comparison done =
        Comparison.run(
            new Scenarios(log, options, choices, this::warn),
            estimateEvery == null ? 0 : estimateEvery,
            err);

    done.facts().forEach(out::println);
    done.tables().forEach(table -> out.print("\n" + table.text()));
    out.flush();
    if (csvFile != null) {
      try (Writer csv = Files.newBufferedWriter(csvFile)) {
        ScheduleCsv.write(csv, done.results(), done.spreadName());
      }
      err.println("Wrote " + csvFile);
    }
    if (report != null) {
      Files.writeString(
          report,
          HtmlReport.of(
              String.valueOf(logFile.getFileName()),
              done.facts(),
              done.results(),
              done.spreadName(),
              done.tables()));
      err.println("Wrote " + report);
    }
  }

  /** Several policies may give the same warning. */
  private void warn(String warning) {
    if (warned.add(warning)) {
      err.println("allot replay: warning: " + warning);
    }
  }

  /** Runs before the replay, so that a mistyped path neither wastes it nor destroys the log. */
  private void checkOutputs(List<Path> files) throws IOException {
    for (Path file : files) {
      Path folder = file.toAbsolutePath().getParent();
      if (Files.isDirectory(file)
          || folder == null
          || !Files.isWritable(Files.exists(file) ? file : folder)) {
        throw new ReplayException(
            "Cannot write "
                + Printable.line(file.toString())
                + ". Name a file in a folder that exists.");
      }
      refuseToOverwrite(file, "the log", List.of(logFile));
      refuseToOverwrite(file, "the awards", awardsFile == null ? List.of() : List.of(awardsFile));
      refuseToOverwrite(file, "the site's files", siteFiles);
      refuseToOverwrite(file, "a policy", PolicyChoice.files(policies));
    }
    if (files.size() == 2
        && files
            .getFirst()
            .toAbsolutePath()
            .normalize()
            .equals(files.getLast().toAbsolutePath().normalize())) {
      throw new ReplayException("--out and --report name the same file. Name another.");
    }
  }

  private static void refuseToOverwrite(Path output, String what, List<Path> inputs)
      throws IOException {
    for (Path input : inputs) {
      if (Files.exists(output) && Files.exists(input) && Files.isSameFile(output, input)) {
        throw new ReplayException("The results would overwrite " + what + ". Name another file.");
      }
    }
  }

  /** The report's default path, or null if the CSV goes to a device such as /dev/stdout. */
  private static @Nullable Path beside(Path csv) {
    return csv.startsWith("/dev")
        ? null
        : csv.resolveSibling(
            String.valueOf(csv.getFileName()).replaceFirst("(?i)\\.csv$", "") + ".html");
  }
}
