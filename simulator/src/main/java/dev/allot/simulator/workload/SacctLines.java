package dev.allot.simulator.workload;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.imports.SacctColumns;
import dev.allot.slurm.values.TimeSpans;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the jobs in the output of "sacct -P", where free text may make a row span lines. */
final class SacctLines implements WorkloadLog.Format {
  /** In characters. */
  static final int MAX_ROW = 1 << 20;

  private static final int MAX_ROW_LINES = 1000;

  /** What the scheduler takes a job without a limit to need. */
  private static final long YEAR = Duration.ofDays(365).toSeconds();

  private static final Pattern CPUS = Pattern.compile("(?:^|,)cpu=(\\d{1,9})(?:,|$)");
  private static final Pattern NO_DIGIT = Pattern.compile("\\D");

  private final WorkloadLog log;
  private final StringBuilder pending = new StringBuilder();
  private final Set<String> seen = new HashSet<>();
  private final Map<String, Long> users = new HashMap<>();

  /** Many jobs have the same. */
  private final Interner<JobDetails> details = Interners.newStrongInterner();

  /** By how much the CPUs in use changed at each second. */
  private final Map<Long, Long> changes = new TreeMap<>();

  private @Nullable SacctColumns columns;
  private long pendingLine;
  private String pendingFault = "";
  private int pendingLines;
  private boolean pendingIsShort;
  private boolean warnedOfPiece;
  private int unlimited;
  private boolean hasLocalTimes;

  SacctLines(WorkloadLog log) {
    this.log = log;
  }

  @Override
  public void accept(String line) {
    SacctColumns known = columns;
    if (pending.isEmpty() && SacctColumns.isHeader(line)) {
      columns = checked(new SacctColumns(line));
      return;
    }
    if (known == null) {
      if (line.indexOf('|') >= 0) {
        log.skip("lines before the header");
      }
      return;
    }
    List<String> cells = known.cells(line);
    if (pending.isEmpty() && cells.stream().allMatch(String::isEmpty)) {
      return;
    }
    Map<String, String> row = known.read(cells);
    if (row != null) {
      // A whole row must not vanish into the text of a broken one before it.
      dropPending();
      add(row);
    } else if (pending.isEmpty() && known.endsInText() && cells.size() <= known.size() / 2) {
      log.skip("lines taken for the rest of a text field");
    } else {
      join(line, known, cells);
    }
  }

  private void join(String line, SacctColumns known, List<String> cells) {
    if (pending.isEmpty()) {
      pendingLine = log.line();
      pendingFault = known.fault(cells);
      pendingIsShort = true;
      pendingLines = 0;
    }
    pendingLines += line.isBlank() ? 0 : 1;
    if (pendingIsShort && cells.size() >= known.size()) {
      pendingIsShort = false;
      pendingLine = log.line();
      pendingFault = known.fault(cells);
    }
    Map<String, String> row = known.read(known.cells(pending.append(' ').append(line).toString()));
    if (row != null) {
      pending.setLength(0);
      add(row);
    } else if (pending.length() > MAX_ROW || log.line() - pendingLine > MAX_ROW_LINES) {
      dropPending();
    }
  }

  /** A piece of a row is counted, and a whole one that cannot be read stops the replay. */
  private void dropPending() {
    if (pending.isEmpty()) {
      return;
    }
    if (!pendingIsShort) {
      throw log.malformed(
          pendingLine,
          pendingFault + ". Remove the line, or export again with \"" + SacctColumns.FORMAT + "\"");
    }
    for (int i = 0; i < pendingLines; i++) {
      log.skip("lines with too few fields");
    }
    if (!warnedOfPiece) {
      log.warn("line " + pendingLine + " " + pendingFault + ", and is skipped with any like it.");
    }
    warnedOfPiece = true;
    pending.setLength(0);
  }

  private SacctColumns checked(SacctColumns header) {
    List<String> missing = new ArrayList<>();
    if (!header.hasAny("jobid", "jobidraw")) {
      missing.add("JobID");
    }
    if (!header.hasAny("submit")) {
      missing.add("Submit");
    }
    if (!header.hasAny("elapsed", "elapsedraw")
        && !(header.hasAny("start") && header.hasAny("end"))) {
      missing.add("Elapsed");
    }
    if (!header.hasAny("alloccpus", "ncpus", "reqcpus", "alloctres")) {
      missing.add("AllocCPUS");
    }
    if (!header.hasAny("timelimit", "timelimitraw")) {
      missing.add("Timelimit");
    }
    if (!missing.isEmpty()) {
      throw log.malformed(
          (header.size() == 1
                  ? "has no | between its columns"
                  : "lacks the column"
                      + (missing.size() > 1 ? "s " : " ")
                      + String.join(", ", missing))
              + ". Export with \""
              + SacctColumns.FORMAT
              + "\"");
    }
    return header;
  }

  private void add(Map<String, String> row) {
    if (row.isEmpty()) {
      log.skip("a delimiter in a text field leaves the columns in doubt");
      return;
    }
    String id = first(row, "jobidraw", "jobid");
    if (id.contains(".")) {
      return;
    }
    long submit = moment(first(row, "submit"));
    long start = moment(first(row, "start"));
    long end = moment(first(row, "end"));
    String state = first(row, "state").toUpperCase(Locale.ROOT);
    if (id.isEmpty() || submit < 0) {
      log.skip(id.isEmpty() ? "no job id" : "no submit time");
    } else if ((row.containsKey("start") && start < 0) || state.equals("PENDING")) {
      log.skip("never started");
    } else if ((row.containsKey("end") && end < 0)
        || state.equals("RUNNING")
        || state.equals("SUSPENDED")) {
      log.skip("not ended");
    } else if (!seen.add(id + " " + submit + " " + start)) {
      log.skip("listed twice");
    } else {
      long run = length(row, "elapsed", 1).orElse(start < 0 || end < 0 ? -1 : end - start);
      long cpus = cpus(row);
      if (start >= 0 && run > 0) {
        changes.merge(start, cpus, Long::sum);
        changes.merge(start + run, -cpus, Long::sum);
      }
      log.add(
          new WorkloadLog.Row(
              Long.parseLong(NO_DIGIT.split(id, 2)[0]),
              submit,
              run,
              cpus,
              cpus,
              limit(row, run),
              user(row),
              -1,
              account(row),
              details.intern(SacctDetails.of(row, cpus))));
    }
  }

  private long limit(Map<String, String> row, long run) {
    Optional<Long> limit = length(row, "timelimit", 60);
    if (limit.isEmpty()
        && first(row, "timelimit", "timelimitraw").matches("(?i)unlimited|partition_limit")) {
      unlimited++;
      return Math.max(YEAR, run);
    }
    return limit.orElse(-1L);
  }

  private long user(Map<String, String> row) {
    String uid = first(row, "uid");
    return uid.isEmpty()
        ? users.computeIfAbsent(first(row, "user"), _ -> users.size() + 1L)
        : Long.parseLong(uid);
  }

  /** A number is named as a group is, and so are the two names that the scheduler keeps. */
  private static String account(Map<String, String> row) {
    String name = Printable.line(first(row, "account").toLowerCase(Locale.ROOT));
    return name.matches("\\d+|root|default") ? "g" + name : name;
  }

  /** What it held or, failing that, asked for. */
  private static long cpus(Map<String, String> row) {
    Matcher resources = CPUS.matcher(first(row, "alloctres"));
    return Stream.of(
            first(row, "alloccpus"),
            first(row, "ncpus"),
            resources.find() ? resources.group(1) : "",
            first(row, "reqcpus"))
        .filter(count -> !count.isEmpty())
        .mapToLong(SacctLines::count)
        .filter(count -> count > 0)
        .findFirst()
        .orElse(0);
  }

  /** Without --noconvert, sacct may write 2048 as 2K. */
  private static long count(String text) {
    int power = 1 + "KM".indexOf(Character.toUpperCase(text.charAt(text.length() - 1)));
    return Math.round(
        Double.parseDouble(power == 0 ? text : text.substring(0, text.length() - 1))
            * (1 << (10 * power)));
  }

  /** In seconds, from a column or from its raw twin, which counts in the given unit. */
  private static Optional<Long> length(Map<String, String> row, String name, int rawUnit) {
    String text = first(row, name);
    String raw = first(row, name + "raw");
    if (text.contains(":")) {
      return Optional.of(TimeSpans.parse(text).toSeconds());
    }
    return !raw.isEmpty() && Character.isDigit(raw.charAt(0))
        ? Optional.of(Long.parseLong(raw) * rawUnit)
        : Optional.empty();
  }

  /** An export names no time zone, so its clock is taken never to change. -1 if it is unknown. */
  private long moment(String text) {
    if (text.isEmpty() || !Character.isDigit(text.charAt(0))) {
      return -1;
    }
    hasLocalTimes = text.contains(":");
    try {
      return hasLocalTimes
          ? LocalDateTime.parse(text.replace(' ', 'T')).toEpochSecond(ZoneOffset.UTC)
          : Long.parseLong(text);
    } catch (DateTimeException _) {
      throw log.malformed(
          "has " + SyntaxException.quote(text) + ", which is no time. Mend or remove the line");
    }
  }

  private static String first(Map<String, String> row, String... names) {
    return Arrays.stream(names)
        .map(name -> row.getOrDefault(name, ""))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }

  @Override
  public void finish() {
    dropPending();
    log.rebase(hasLocalTimes);
    long used = 0;
    long most = 0;
    for (long change : changes.values()) {
      used += change;
      most = Math.max(most, used);
    }
    if (most > 0) {
      log.size((int) Math.min(most, Integer.MAX_VALUE));
    }
    if (unlimited > 0) {
      log.warn(
          "jobs whose Timelimit is UNLIMITED or Partition_Limit count as asking for a year, unless a site's settings give the partition's limit ("
              + unlimited
              + ").");
    }
  }
}
