package dev.allot.simulator.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.slurm.Printable;
import dev.allot.slurm.imports.SacctColumns;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.zip.GZIPInputStream;

/** Reads a workload log, in the Standard Workload Format or as sacct exports it. */
public final class WorkloadLog {
  public static final int MAX_JOBS = 20_000_000;

  private static final int MAX_SWF_LINE = 10_000;

  /** How far into a file the header of an export is looked for. */
  private static final int LOOKAHEAD = 1 << 16;

  /** Turns lines into rows. */
  interface Format {
    void accept(String line);

    void finish();
  }

  /** What is unknown is negative or empty. */
  record Row(
      long number,
      long submit,
      long run,
      long allocated,
      long requested,
      long limit,
      long user,
      long group,
      String account,
      JobDetails details) {}

  private final String name;
  private final List<Row> rows = new ArrayList<>();
  private final SequencedMap<String, Integer> passedOver = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private Optional<Integer> processors = Optional.empty();
  private Optional<Long> startSeconds = Optional.empty();
  private boolean hasLocalTimes;
  private boolean exported;
  private long lineNumber = 1;

  private WorkloadLog(String name) {
    this.name = name;
  }

  /** A file whose name ends in ".gz" is read through gzip. */
  public static WorkloadLog read(Path file) {
    WorkloadLog log = new WorkloadLog(Printable.line(file.toString()));
    boolean zipped = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    try (InputStream bytes = Files.newInputStream(file);
        Reader text =
            new BufferedReader(
                new InputStreamReader(zipped ? new GZIPInputStream(bytes) : bytes, UTF_8))) {
      CharBuffer start = CharBuffer.allocate(LOOKAHEAD);
      text.mark(LOOKAHEAD + 1);
      for (int count = 0; count >= 0 && start.hasRemaining(); ) {
        count = text.read(start);
      }
      text.reset();
      log.exported = start.flip().toString().lines().anyMatch(SacctColumns::isHeader);
      log.readLines(
          text,
          log.exported ? new SacctLines(log) : new SwfLines(log),
          log.exported ? SacctLines.MAX_ROW : MAX_SWF_LINE);
    } catch (NoSuchFileException _) {
      throw new ReplayException("There is no file " + log.name + ".");
    } catch (IOException e) {
      throw new ReplayException("Cannot read " + log.name + ": " + e.getMessage() + ".");
    }
    if (log.rows.isEmpty() && log.passedOver.isEmpty()) {
      throw new ReplayException(
          log.name
              + " has no jobs. Give a log in the Standard Workload Format, or the output of \"sacct -a -P\".");
    }
    return log;
  }

  /** The size of the machine, if the header gives it; of an export, the most that ran at once. */
  public Optional<Integer> processors() {
    return processors;
  }

  /** When its second 0 was, if it says. The zone is that of any local times in it. */
  public Optional<Instant> start(ZoneId zone) {
    return startSeconds.map(
        seconds ->
            LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC)
                .atZone(hasLocalTimes ? zone : ZoneOffset.UTC)
                .toInstant());
  }

  /** Whether sacct wrote it. */
  public boolean isExport() {
    return exported;
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** A job's size is what it requested or, if that is unknown, what it was given. */
  public Workload on(int processors) {
    List<LoggedJob> jobs = new ArrayList<>();
    SequencedMap<String, Integer> skipped = new LinkedHashMap<>(passedOver);
    int cut = 0;
    for (Row row : rows) {
      String fault = fault(row, processors);
      if (fault.isEmpty()) {
        int size = (int) (row.requested() > 0 ? row.requested() : row.allocated());
        jobs.add(
            new LoggedJob(
                row.number(),
                row.submit(),
                Math.min(row.run(), row.limit()),
                size,
                row.limit(),
                row.user(),
                row.group(),
                row.account(),
                row.details()));
        cut += row.run() > row.limit() ? 1 : 0;
      } else {
        skipped.merge(fault, 1, Integer::sum);
      }
    }
    jobs.sort(Comparator.comparingLong(LoggedJob::submit));
    return new Workload(jobs, skipped, cut);
  }

  private static String fault(Row row, int processors) {
    if (Math.max(row.allocated(), row.requested()) > processors) {
      return "wider than the machine";
    } else if (Math.max(row.allocated(), row.requested()) <= 0) {
      return "no size";
    } else if (row.run() <= 0) {
      return "no run time";
    } else if (row.limit() <= 0) {
      return "no time limit";
    }
    return row.submit() < 0 ? "no submit time" : "";
  }

  /** Reads by characters, because a file that is not text may have no line end at all. */
  private void readLines(Reader text, Format format, int longest) throws IOException {
    StringBuilder line = new StringBuilder();
    char[] buffer = new char[1 << 16];
    char before = 0;
    for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
      for (int i = 0; i < count; before = buffer[i++]) {
        if (buffer[i] == '\r' || (buffer[i] == '\n' && before != '\r')) {
          format.accept(line.toString());
          line.setLength(0);
          lineNumber++;
        } else if (line.length() >= longest) {
          throw malformed("is longer than " + longest + " characters");
        } else if (buffer[i] != '\n' && buffer[i] != '\uFEFF') {
          line.append(buffer[i]);
        }
      }
    }
    format.accept(line.toString());
    format.finish();
  }

  void add(Row row) {
    if (rows.size() == MAX_JOBS) {
      throw malformed("is past the limit of " + MAX_JOBS + " jobs. Split the log");
    }
    rows.add(row);
  }

  void skip(String reason) {
    passedOver.merge(reason, 1, Integer::sum);
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  void size(int machine) {
    processors = Optional.of(machine);
  }

  void begins(long seconds) {
    startSeconds = Optional.of(seconds);
  }

  /** Makes the first submission second 0. */
  void rebase(boolean localTimes) {
    long first = rows.stream().mapToLong(Row::submit).min().orElse(0);
    begins(first);
    hasLocalTimes = localTimes;
    rows.replaceAll(
        row ->
            new Row(
                row.number(),
                row.submit() - first,
                row.run(),
                row.allocated(),
                row.requested(),
                row.limit(),
                row.user(),
                row.group(),
                row.account(),
                row.details()));
  }

  long line() {
    return lineNumber;
  }

  ReplayException malformed(String predicate) {
    return malformed(lineNumber, predicate);
  }

  ReplayException malformed(long line, String predicate) {
    return new ReplayException(name + ", line " + line + ", " + predicate + ".");
  }
}
