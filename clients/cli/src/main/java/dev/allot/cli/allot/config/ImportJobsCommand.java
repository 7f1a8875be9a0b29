package dev.allot.cli.allot.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.v1.ImportJobsRequest;
import dev.allot.api.v1.ImportJobsResponse;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.imports.SacctExport;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "jobs",
    description = {
      "Add the jobs in the output of sacct to the history, and their use to the ledger.",
      "Jobs that are there already are passed over, so it may be run again."
    },
    footer = {"  " + SacctExport.COMMAND + " > jobs.txt", "  allot import jobs jobs.txt"})
final class ImportJobsCommand extends Subcommand {
  private static final int JOBS_PER_CALL = 1000;
  private static final int BYTES_PER_CALL = 1 << 20;

  @Parameters(paramLabel = "FILE", description = "The output of sacct -P, with its headings.")
  String file = "";

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "That of the file's times, such as America/Toronto; this machine's by default.")
  @Nullable ZoneId zone;

  @Option(
      names = "--id-offset",
      paramLabel = "N",
      description = "Add this to every id, where the cluster has used those ids itself.")
  long offset;

  @Option(names = "--dry-run", description = "Only check the jobs.")
  boolean dryRun;

  @Option(
      names = "--skip-bad-lines",
      description = "Leave out the lines that cannot be read, and name each.")
  boolean skipsBadLines;

  private final ImportJobsRequest.Builder batch = ImportJobsRequest.newBuilder();
  private int batchBytes;
  private long sent;
  private long added;
  private long unfinished;

  /**
   * The file is read twice, so that a fault in it stops the import before it has begun, and only
   * jobs with several runs are kept in memory.
   */
  @Override
  public int run(Shell shell) {
    LongStream.Builder all = LongStream.builder();
    read(
        shell,
        job -> all.add(Long.parseLong(job.getId())),
        fault -> {
          if (!skipsBadLines) {
            throw new CommandException(
                file + ": " + fault + "; mend it, or leave such lines out with --skip-bad-lines");
          }
          shell.warn(file + ": " + fault + "; it is left out");
        });
    long[] ids = all.build().sorted().toArray();
    Map<Long, List<Job>> repeated = new TreeMap<>();
    IntStream.range(1, ids.length)
        .filter(index -> ids[index] == ids[index - 1])
        .forEach(index -> repeated.put(ids[index], new ArrayList<>()));
    unfinished = 0;
    read(
        shell,
        job ->
            Optional.ofNullable(repeated.get(Long.valueOf(job.getId())))
                .ifPresentOrElse(runs -> runs.add(job), () -> add(shell, List.of(job))),
        _ -> {});
    repeated
        .values()
        .forEach(
            runs ->
                add(
                    shell,
                    runs.stream()
                        .distinct()
                        .sorted(Comparator.comparingLong(run -> run.getEndTime().getSeconds()))
                        .toList()));
    send(shell);
    shell
        .out()
        .println(
            "%s %d of %d jobs; %d were there already, and %d had not ended"
                .formatted(
                    dryRun ? "Would import" : "Imported",
                    added,
                    sent + unfinished,
                    sent - added,
                    unfinished));
    return 0;
  }

  private void read(Shell shell, Consumer<Job> runs, Consumer<String> faults) {
    SacctExport export = new SacctExport(zone == null ? shell.now().getZone() : zone, runs, faults);
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(Files.newInputStream(shell.directory().resolve(file)), UTF_8))) {
      lines.lines().forEach(export::accept);
      unfinished += export.finish();
    } catch (IOException | UncheckedIOException | InvalidPathException failure) {
      throw new CommandException("cannot read " + file + "; give a file, since it is read twice");
    } catch (SyntaxException fault) {
      throw new CommandException(file + ": " + fault.getMessage());
    }
  }

  /** A job whose last run was requeued has yet to end. */
  private void add(Shell shell, List<Job> runs) {
    Job last = runs.getLast();
    if (last.getState() == JobState.JOB_STATE_REQUEUED) {
      unfinished++;
      return;
    }
    Job job =
        last.toBuilder()
            .setId(Long.toString(Long.parseLong(last.getId()) + offset))
            .addAllEarlierAttempts(runs.subList(0, runs.size() - 1))
            .build();
    batch.addJobs(job);
    batchBytes += job.getSerializedSize();
    if (batch.getJobsCount() == JOBS_PER_CALL || batchBytes >= BYTES_PER_CALL) {
      send(shell);
    }
  }

  private void send(Shell shell) {
    try {
      added +=
          shell
              .client()
              .post(
                  "/v1/jobs:import",
                  batch.setValidateOnly(dryRun).build(),
                  ImportJobsResponse.getDefaultInstance(),
                  true)
              .getAdded();
    } catch (ApiException refusal) {
      String cause =
          Pattern.compile("jobs\\[(\\d+)]\\.")
              .matcher(String.valueOf(refusal.getMessage()))
              .replaceFirst(
                  place -> "job " + batch.getJobs(Integer.parseInt(place.group(1))).getId() + ", ");
      throw new CommandException(
          cause
              + (added > 0 && !dryRun
                  ? " %d jobs were imported before this, and are passed over next time."
                      .formatted(added)
                  : ""));
    }
    sent += batch.getJobsCount();
    batch.clear();
    batchBytes = 0;
  }
}
