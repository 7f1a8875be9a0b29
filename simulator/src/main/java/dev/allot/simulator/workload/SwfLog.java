package dev.allot.simulator.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.simulator.ReplayException;
import dev.allot.slurm.Printable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** A log in the Standard Workload Format: header lines begin with ";", and a job is 18 numbers. */
public final class SwfLog {
  public static final int MAX_JOBS = 20_000_000;
  private static final int MAX_LINE_CHARACTERS = 10_000;
  private static final int FIELDS = 18;
  private static final long MAX_NUMBER = 100_000_000_000L;
  private static final Pattern SEPARATOR = Pattern.compile("\\h*,\\h*|\\h+");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Pattern SIZE =
      Pattern.compile("(?i);\\h*Max(Procs|Nodes)\\h*:\\h*([1-9]\\d{0,8})\\b.*");

  private record Row(
      long number,
      long submit,
      long run,
      long allocated,
      long requested,
      long limit,
      long user,
      long group) {}

  private final String name;
  private final List<Row> rows = new ArrayList<>();
  private final Map<String, Integer> sizes = new HashMap<>();
  private long lineNumber;

  private SwfLog(String name) {
    this.name = name;
  }

  /** A file whose name ends in ".gz" is read through gzip. */
  public static SwfLog read(Path file) {
    SwfLog log = new SwfLog(Printable.line(file.toString()));
    boolean zipped = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    try (InputStream bytes = Files.newInputStream(file);
        Reader text =
            new BufferedReader(
                new InputStreamReader(zipped ? new GZIPInputStream(bytes) : bytes, UTF_8))) {
      log.readLines(text);
    } catch (NoSuchFileException _) {
      throw new ReplayException("There is no file " + log.name + ".");
    } catch (IOException e) {
      throw new ReplayException("Cannot read " + log.name + ": " + e.getMessage() + ".");
    }
    if (log.rows.isEmpty()) {
      throw new ReplayException(
          log.name + " has no jobs. Give a log in the Standard Workload Format.");
    }
    return log;
  }

  /** The size of the machine, if the header gives it. */
  public Optional<Integer> processors() {
    return Optional.ofNullable(sizes.getOrDefault("procs", sizes.get("nodes")));
  }

  /** A job's size is what it requested or, if that is unknown, what it was given. */
  public Workload on(int processors) {
    List<LoggedJob> jobs = new ArrayList<>();
    SequencedMap<String, Integer> skipped = new LinkedHashMap<>();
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
                row.group()));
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
  private void readLines(Reader text) throws IOException {
    StringBuilder line = new StringBuilder();
    char[] buffer = new char[1 << 16];
    char before = 0;
    lineNumber = 1;
    for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
      for (int i = 0; i < count; before = buffer[i++]) {
        if (buffer[i] == '\r' || (buffer[i] == '\n' && before != '\r')) {
          accept(line.toString().strip());
          line.setLength(0);
          lineNumber++;
        } else if (line.length() >= MAX_LINE_CHARACTERS) {
          throw malformed("is longer than " + MAX_LINE_CHARACTERS + " characters");
        } else if (buffer[i] != '\n' && buffer[i] != '\uFEFF') {
          line.append(buffer[i]);
        }
      }
    }
    accept(line.toString().strip());
  }

  private void accept(String line) {
    if (line.isEmpty() || line.startsWith(";")) {
      Matcher size = SIZE.matcher(line);
      if (size.matches()) {
        sizes.putIfAbsent(size.group(1).toLowerCase(Locale.ROOT), Integer.parseInt(size.group(2)));
      }
      return;
    }
    if (line.indexOf('\0') >= 0 || line.indexOf('\uFFFD') >= 0) {
      throw malformed(
          "is not UTF-8 text. Save the log as UTF-8 or, if it is gzipped, end its name in .gz");
    }
    String[] words = SEPARATOR.split(line, -1);
    if (words.length != FIELDS) {
      throw malformed(
          "has %d fields, and a job has %d. Mend the line, or begin it with \";\""
              .formatted(words.length, FIELDS));
    }
    if (rows.size() == MAX_JOBS) {
      throw malformed("is past the limit of " + MAX_JOBS + " jobs. Split the log");
    }
    rows.add(
        new Row(
            field(words, 1),
            field(words, 2),
            field(words, 4),
            field(words, 5),
            field(words, 8),
            field(words, 9),
            field(words, 12),
            field(words, 13)));
  }

  /** A fraction of a second is rounded up, so that a job that ran at all is not skipped. */
  private long field(String[] words, int number) {
    String word = words[number - 1];
    if (!NUMBER.matcher(word).matches() || Math.abs(Double.parseDouble(word)) > MAX_NUMBER) {
      String shown = Printable.line(word.substring(0, Math.min(word.length(), 40)));
      throw malformed(
          "has \"%s\" in field %d. Give a number up to %d, or -1 if it is unknown"
              .formatted(shown, number, MAX_NUMBER));
    }
    return (long) Math.ceil(Double.parseDouble(word));
  }

  private ReplayException malformed(String predicate) {
    return new ReplayException(name + ", line " + lineNumber + ", " + predicate + ".");
  }
}
