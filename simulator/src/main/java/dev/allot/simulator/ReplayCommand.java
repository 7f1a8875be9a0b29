package dev.allot.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.machine.MachineParser;
import dev.allot.simulator.replay.EstimateScorer;
import dev.allot.simulator.replay.NamedPolicy;
import dev.allot.simulator.replay.Replay;
import dev.allot.simulator.replay.ReplayedJob;
import dev.allot.simulator.report.HtmlReport;
import dev.allot.simulator.report.ReplayMetrics;
import dev.allot.simulator.report.ScheduleCsv;
import dev.allot.simulator.report.SummaryTable;
import dev.allot.simulator.shares.DeliveredShare;
import dev.allot.simulator.shares.LogAccounts;
import dev.allot.simulator.workload.ReplayException;
import dev.allot.simulator.workload.Workload;
import dev.allot.simulator.workload.WorkloadLog;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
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
      "  allot replay SDSC-BLUE.swf.gz --topology torus:6x6x4"
    })
public final class ReplayCommand implements Callable<Integer> {
  private static final int MAX_PROCESSORS = 100_000_000;

  @Parameters(
      paramLabel = "LOG",
      description = "In the Standard Workload Format, or from sacct -P; gzipped if it ends in .gz.")
  private Path logFile = Path.of("");

  @Option(
      names = "--policy",
      split = ",",
      paramLabel = "NAME",
      description = "easy, sjbf or default; several go side by side (default).")
  private List<NamedPolicy> policies = new ArrayList<>();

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
        .setCaseInsensitiveEnumValuesAllowed(true)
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
    WorkloadLog log = WorkloadLog.read(logFile);
    log.warnings().forEach(this::warn);
    Machine machine = machine(log);
    Workload workload = log.on(machine.processors());

    LogAccounts accounts =
        withAccounts || awardsFile != null
            ? LogAccounts.of(workload.jobs(), awardsFile, machine.processors(), this::warn)
            : null;
    List<ReplayMetrics> results = new ArrayList<>();
    List<SummaryTable> tables = new ArrayList<>();
    SequencedMap<String, EstimateScorer> estimates = new LinkedHashMap<>();
    for (NamedPolicy policy :
        policies.isEmpty() ? List.of(NamedPolicy.DEFAULT) : new LinkedHashSet<>(policies)) {
      ProgressPrinter progress =
          new ProgressPrinter(err, policy.toString(), workload.jobs().size());
      EstimateScorer estimated = new EstimateScorer(estimateEvery == null ? 0 : estimateEvery);
      estimates.put(policy.toString(), estimated);
      List<ReplayedJob> starts =
          Replay.run(
              workload.jobs(),
              machine,
              policy.policy(),
              accounts == null ? Accounts.NONE : accounts.accounts(),
              estimated,
              progress);
      if (starts.isEmpty()) {
        throw new ReplayException(
            "No job can be replayed. " + String.join(" ", facts(machine, workload, 0)));
      }
      progress.finish();
      results.add(new ReplayMetrics(policy.toString(), starts, machine.processors()));
      if (accounts != null) {
        tables.add(
            DeliveredShare.table(
                policy.toString(),
                DeliveredShare.of(starts, accounts.targets(), machine.processors())));
      }
    }
    if (accounts != null) {
      tables.addFirst(SummaryTable.ofStandings(results));
    }
    tables.addFirst(SummaryTable.of(results, machine.spreadName()));
    if (estimateEvery != null) {
      tables.add(SummaryTable.ofEstimates(estimates));
    }

    List<String> facts = facts(machine, workload, results.getFirst().starts().size());
    facts.forEach(out::println);
    tables.forEach(table -> out.print("\n" + table.text()));
    out.flush();
    if (csvFile != null) {
      try (Writer csv = Files.newBufferedWriter(csvFile)) {
        ScheduleCsv.write(csv, results, machine.spreadName());
      }
      err.println("Wrote " + csvFile);
    }
    if (report != null) {
      Files.writeString(
          report,
          HtmlReport.of(
              String.valueOf(logFile.getFileName()), facts, results, machine.spreadName(), tables));
      err.println("Wrote " + report);
    }
  }

  private Machine machine(WorkloadLog log) {
    int size =
        Optional.ofNullable(processors)
            .or(log::processors)
            .orElseThrow(
                () ->
                    new ReplayException(
                        (log.isExport()
                                ? "The export has no job with a Start and a run time"
                                : "The log's header has no MaxProcs")
                            + ". Give the machine's size with --processors."));
    if (processors == null && log.isExport()) {
      warn(
          "the machine is taken to have "
              + size
              + " processors, the most that ran at once. Give its size with --processors.");
    }
    if (size < 1 || size > MAX_PROCESSORS) {
      throw new ReplayException(
          "The machine cannot have "
              + size
              + " processors. Give --processors from 1 to "
              + MAX_PROCESSORS
              + ".");
    }
    return topology == null ? new Machine.Pool(size) : MachineParser.of(topology, size, this::warn);
  }

  private void warn(String warning) {
    err.println("allot replay: warning: " + warning);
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
      if (awardsFile != null
          && Files.exists(file)
          && Files.exists(awardsFile)
          && Files.isSameFile(file, awardsFile)) {
        throw new ReplayException("The results would overwrite the awards. Name another file.");
      }
      if (Files.exists(file) && Files.exists(logFile) && Files.isSameFile(file, logFile)) {
        throw new ReplayException("The results would overwrite the log. Name another file.");
      }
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

  /** The report's default path, or null if the CSV goes to a device such as /dev/stdout. */
  private static @Nullable Path beside(Path csv) {
    return csv.startsWith("/dev")
        ? null
        : csv.resolveSibling(
            String.valueOf(csv.getFileName()).replaceFirst("(?i)\\.csv$", "") + ".html");
  }

  private static List<String> facts(Machine machine, Workload workload, int replayed) {
    SequencedMap<String, Integer> skipped = new LinkedHashMap<>(workload.skipped());
    if (replayed < workload.jobs().size()) {
      skipped.put("wider than any connected nodes", workload.jobs().size() - replayed);
    }
    List<String> facts = new ArrayList<>();
    facts.add(String.format(Locale.ROOT, "%,d jobs on %s.", replayed, machine.description()));
    skipped.forEach(
        (reason, count) ->
            facts.add(String.format(Locale.ROOT, "Skipped %,d: %s.", count, reason)));
    if (workload.cutToLimit() > 0) {
      facts.add(
          String.format(
              Locale.ROOT,
              "Ended %,d at their time limits, past which they ran in the log.",
              workload.cutToLimit()));
    }
    return facts;
  }
}
