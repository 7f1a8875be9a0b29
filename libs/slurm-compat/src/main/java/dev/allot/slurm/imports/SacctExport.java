package dev.allot.slurm.imports;

import dev.allot.api.v1.Job;
import dev.allot.slurm.SyntaxException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines of "sacct -P" one by one, and hands on each run that has ended, with the peak
 * memory of its steps.
 */
public final class SacctExport {
  public static final String COMMAND =
      "sacct -a -D -P --noconvert -S START --format=JobIDRaw,User,Account,Partition,QOS,Submit,Eligible,Start,End,Elapsed,State,ExitCode,Timelimit,AllocTRES,ReqTRES,NodeList,TotalCPU,MaxRSS,NTasks,JobName";

  /** A row may go on over so many lines, where a text has line breaks. */
  private static final int MAX_ROW_LINES = 1000;

  private final ZoneId zone;
  private final Consumer<Job> runs;
  private final Consumer<String> faults;
  private final List<String> pending = new ArrayList<>();
  private @Nullable SacctColumns columns;
  private Job.@Nullable Builder open;
  private String lastId = "";
  private long number;
  private long unfinished;

  /**
   * The zone is that of the export's times. The lines that are no row are told of, by number and
   * cause, and passed over.
   */
  public SacctExport(ZoneId zone, Consumer<Job> runs, Consumer<String> faults) {
    this.zone = zone;
    this.runs = runs;
    this.faults = faults;
  }

  /** Takes the next line. */
  public void accept(String given) {
    number++;
    String line = given.replace("\uFEFF", "");
    SacctColumns known = columns;
    if (pending.isEmpty() && SacctColumns.isHeader(line)) {
      columns = checked(new SacctColumns(line));
    } else if (known != null
        && !(pending.isEmpty() && known.cells(line).stream().allMatch(String::isEmpty))) {
      pending.add(line);
      try {
        List<String> cells = known.cells(String.join(" ", pending));
        Map<String, String> row = known.read(cells);
        if (row != null) {
          add(row);
          pending.clear();
        } else if (cells.size() >= known.size() || pending.size() > MAX_ROW_LINES) {
          passOver("it " + known.fault(known.cells(pending.getFirst())));
        }
      } catch (SyntaxException | DateTimeException | NumberFormatException fault) {
        passOver(String.valueOf(fault.getMessage()));
      }
    }
  }

  /** The lines that were taken to continue the faulty one may be rows of their own. */
  private void passOver(String cause) {
    List<String> later = List.copyOf(pending.subList(1, pending.size()));
    number -= later.size();
    pending.clear();
    faults.accept("line " + number + ": " + cause);
    later.forEach(this::accept);
  }

  /** Hands on the last run, and says how many rows were of jobs that had not ended. */
  public long finish() {
    if (columns == null) {
      throw new SyntaxException("there is no line of sacct's headings; export with: " + COMMAND);
    }
    while (!pending.isEmpty()) {
      passOver("the row is cut short");
    }
    close();
    return unfinished;
  }

  private static SacctColumns checked(SacctColumns header) {
    List<String> missing =
        Stream.of(
                "JobIDRaw",
                "User",
                "Partition",
                "Submit",
                "Start",
                "End",
                "State",
                "AllocTRES|AllocCPUS|NCPUS")
            .filter(names -> !header.hasAny(names.toLowerCase(Locale.ROOT).split("\\|", -1)))
            .map(names -> names.replaceFirst("\\|.*", ""))
            .toList();
    if (!missing.isEmpty()) {
      throw new SyntaxException(
          "the headings lack " + String.join(", ", missing) + "; export with: " + COMMAND);
    }
    return header;
  }

  private void add(Map<String, String> row) {
    if (row.isEmpty()) {
      throw new SyntaxException("a | in a text leaves the columns in doubt");
    }
    SacctRun run = new SacctRun(row, zone);
    String id = row.getOrDefault("jobidraw", "");
    if (!id.matches("\\d+") && !id.startsWith(lastId + ".")) {
      throw new SyntaxException(
          SyntaxException.quote(id) + " is no job's id, and no step of the job above it");
    }
    if (run.isStep()) {
      if (open != null && open.hasConsumption()) {
        open.getConsumptionBuilder()
            .setPeakMemoryBytes(
                Math.max(open.getConsumption().getPeakMemoryBytes(), run.peakBytes()));
      }
      return;
    }
    close();
    lastId = id;
    open = run.job().orElse(null);
    unfinished += open == null ? 1 : 0;
  }

  private void close() {
    if (open != null) {
      runs.accept(open.build());
      open = null;
    }
  }
}
