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
  private final List<String> pending = new ArrayList<>();
  private @Nullable SacctColumns columns;
  private Job.@Nullable Builder open;
  private long number;
  private long unfinished;

  /** The zone is that of the export's times. */
  public SacctExport(ZoneId zone, Consumer<Job> runs) {
    this.zone = zone;
    this.runs = runs;
  }

  /**
   * A line that cannot be read stops the import, since passing it over would make every report
   * wrong.
   */
  public void accept(String given) {
    number++;
    String line = given.replace("\uFEFF", "");
    SacctColumns known = columns;
    try {
      if (pending.isEmpty() && SacctColumns.isHeader(line)) {
        columns = checked(new SacctColumns(line));
      } else if (known != null
          && !(pending.isEmpty() && known.cells(line).stream().allMatch(String::isEmpty))) {
        pending.add(line);
        List<String> cells = known.cells(String.join(" ", pending));
        Map<String, String> row = known.read(cells);
        if (row != null) {
          add(row);
          pending.clear();
        } else if (cells.size() >= known.size() || pending.size() > MAX_ROW_LINES) {
          throw new SyntaxException("it " + known.fault(cells));
        }
      }
    } catch (SyntaxException | DateTimeException | NumberFormatException fault) {
      throw new SyntaxException(
          "line "
              + (number + 1 - Math.max(1, pending.size()))
              + ": "
              + fault.getMessage()
              + "; mend it, or export again with: "
              + COMMAND);
    }
  }

  /** Hands on the last run, and says how many rows were of jobs that had not ended. */
  public long finish() {
    if (columns == null || !pending.isEmpty()) {
      throw new SyntaxException(
          (columns == null ? "there is no line of sacct's headings" : "the last row is cut short")
              + "; export with: "
              + COMMAND);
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
      throw new SyntaxException("it lacks " + String.join(", ", missing));
    }
    return header;
  }

  private void add(Map<String, String> row) {
    if (row.isEmpty()) {
      throw new SyntaxException("a | in a text leaves the columns in doubt");
    }
    SacctRun run = new SacctRun(row, zone);
    if (run.isStep()) {
      if (open != null && open.hasConsumption()) {
        open.getConsumptionBuilder()
            .setPeakMemoryBytes(
                Math.max(open.getConsumption().getPeakMemoryBytes(), run.peakBytes()));
      }
      return;
    }
    close();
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
