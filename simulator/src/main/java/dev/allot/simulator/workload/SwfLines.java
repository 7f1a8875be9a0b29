package dev.allot.simulator.workload;

import dev.allot.slurm.Printable;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a log in the Standard Workload Format, in which each job is a line of 18 numbers. */
final class SwfLines implements WorkloadLog.Format {

  private static final int FIELDS = 18;
  private static final long MAX_NUMBER = 100_000_000_000L;
  private static final Pattern SEPARATOR = Pattern.compile("\\h*,\\h*|\\h+");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Pattern SIZE =
      Pattern.compile("(?i);\\h*Max(Procs|Nodes)\\h*:\\h*([1-9]\\d{0,8})\\b.*");

  private static final Pattern START =
      Pattern.compile("(?i);\\h*UnixStartTime\\h*:\\h*(\\d{1,10})\\b.*");

  private final Map<String, Integer> sizes = new HashMap<>();

  private final WorkloadLog log;

  SwfLines(WorkloadLog log) {
    this.log = log;
  }

  @Override
  public void finish() {
    Optional.ofNullable(sizes.getOrDefault("procs", sizes.get("nodes"))).ifPresent(log::size);
  }

  @Override
  public void accept(String raw) {
    String line = raw.strip();
    if (line.isEmpty() || line.startsWith(";")) {
      Matcher start = START.matcher(line);
      if (start.matches()) {
        log.begins(Long.parseLong(start.group(1)));
      }
      Matcher size = SIZE.matcher(line);
      if (size.matches()) {
        sizes.putIfAbsent(size.group(1).toLowerCase(Locale.ROOT), Integer.parseInt(size.group(2)));
      }
      return;
    }
    if (line.indexOf('\0') >= 0 || line.indexOf('\uFFFD') >= 0) {
      throw log.malformed(
          "is not UTF-8 text. Save the log as UTF-8 or, if it is gzipped, end its name in .gz");
    }
    String[] words = SEPARATOR.split(line, -1);
    if (words.length != FIELDS) {
      throw log.malformed(
          "has %d fields, and a job has %d. Mend the line, or begin it with \";\""
              .formatted(words.length, FIELDS));
    }
    log.add(
        new WorkloadLog.Row(
            field(words, 1),
            field(words, 2),
            field(words, 4),
            field(words, 5),
            field(words, 8),
            field(words, 9),
            field(words, 12),
            field(words, 13),
            "",
            JobDetails.NONE));
  }

  /** A fraction of a second is rounded up, so that a job that ran at all is not skipped. */
  private long field(String[] words, int number) {
    String word = words[number - 1];
    if (!NUMBER.matcher(word).matches() || Math.abs(Double.parseDouble(word)) > MAX_NUMBER) {
      String shown = Printable.line(word.substring(0, Math.min(word.length(), 40)));
      throw log.malformed(
          "has \"%s\" in field %d. Give a number up to %d, or -1 if it is unknown"
              .formatted(shown, number, MAX_NUMBER));
    }
    return (long) Math.ceil(Double.parseDouble(word));
  }
}
