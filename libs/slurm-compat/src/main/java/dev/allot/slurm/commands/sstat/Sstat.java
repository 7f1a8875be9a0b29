package dev.allot.slurm.commands.sstat;

import static dev.allot.slurm.options.Option.works;

import dev.allot.api.v1.Activity;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.StepActivity;
import dev.allot.slurm.jobs.SlurmTable;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats what the running steps of jobs are using, as sstat does. */
public final class Sstat {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("j,jobs=IDS", "These jobs or steps, such as 12, 12.0 or 12.batch"),
                  works("a,allsteps", "Every running step of a job, and not only the first"),
                  works("o,format=FIELDS", "The columns, such as JobID,MaxRSS,AveCPU")
                      .from("SSTAT_FORMAT"),
                  works("fields=FIELDS", "The same as --format"),
                  works("e,helpformat", "List the columns"),
                  works("n,noheader", "No headings"),
                  works("p,parsable", "End each value with |"),
                  works("P,parsable2", "Put | between values"),
                  works("noconvert", "Memory always in KiB (it is)"),
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  Option.ignored("v,verbose", "there is nothing more to print")))
          .plus(Option.unsupported("i,pidformat"));

  private record Field(SlurmTable.Column column, @Nullable Function<SstatRow, Object> value) {}

  /** Slurm's usual columns in its order, with their widths. */
  private static final String USUAL =
      """
      JobID%-12 MaxVMSize%10 MaxVMSizeNode%14 MaxVMSizeTask%14 AveVMSize%10 MaxRSS%10 MaxRSSNode%10 MaxRSSTask%10
      AveRSS%10 MaxPages%8 MaxPagesNode%12 MaxPagesTask%14 AvePages%10 MinCPU%10 MinCPUNode%10 MinCPUTask%10 AveCPU%10
      NTasks%8 AveCPUFreq%10 ReqCPUFreqMin%13 ReqCPUFreqMax%13 ReqCPUFreqGov%13 ConsumedEnergy%14 MaxDiskRead%12
      MaxDiskReadNode%15 MaxDiskReadTask%15 AveDiskRead%12 MaxDiskWrite%12 MaxDiskWriteNode%16 MaxDiskWriteTask%16
      AveDiskWrite%12 TRESUsageInAve%14 TRESUsageInMax%14 TRESUsageInMaxNode%18 TRESUsageInMaxTask%18 TRESUsageInMin%14
      TRESUsageInMinNode%18 TRESUsageInMinTask%18 TRESUsageInTot%14 TRESUsageOutAve%15 TRESUsageOutMax%15
      TRESUsageOutMaxNode%19 TRESUsageOutMaxTask%19 TRESUsageOutMin%15 TRESUsageOutMinNode%19 TRESUsageOutMinTask%19
      TRESUsageOutTot%15""";

  private static final Map<String, Function<SstatRow, Object>> VALUES =
      Map.ofEntries(
          Map.entry("JobID", SstatRow::id),
          Map.entry("MaxVMSize", row -> row.most(StepActivity::getTaskPeakVirtualMemoryBytes)),
          Map.entry(
              "MaxVMSizeNode", row -> row.nodeOfMost(StepActivity::getTaskPeakVirtualMemoryBytes)),
          Map.entry("AveVMSize", row -> row.mean(StepActivity::getVirtualMemoryBytes)),
          Map.entry("MaxRSS", row -> row.most(StepActivity::getTaskPeakMemoryBytes)),
          Map.entry("MaxRSSNode", row -> row.nodeOfMost(StepActivity::getTaskPeakMemoryBytes)),
          Map.entry("AveRSS", row -> row.mean(StepActivity::getMemoryBytes)),
          Map.entry("MinCPU", SstatRow::leastCpu),
          Map.entry(
              "MinCPUNode",
              row -> row.nodeOfMost(step -> -step.getLeastTaskCpuTime().getSeconds())),
          Map.entry("AveCPU", SstatRow::meanCpu),
          Map.entry("NTasks", SstatRow::tasks),
          Map.entry("Nodelist", SstatRow::nodeList),
          Map.entry("TRESUsageInAve", row -> row.use(row.tasks())),
          Map.entry("TRESUsageInTot", row -> row.use(1)));

  private static final List<Field> FIELDS =
      Stream.of((USUAL + " Nodelist%20 ConsumedEnergyRaw%17 ReqCPUFreq%10").split("\\s+", -1))
          .map(
              item ->
                  new Field(
                      new SlurmTable.Column(SlurmTable.name(item), 0).sized(item),
                      VALUES.get(SlurmTable.name(item))))
          .toList();

  private final Arguments arguments;
  private final List<String> asked;
  private final List<Field> fields;

  public Sstat(Arguments arguments) {
    arguments.requireSupported();
    this.arguments = arguments;
    asked = arguments.items("format", "fields");
    fields =
        asked.isEmpty()
            ? FIELDS.subList(0, USUAL.split("\\s+", -1).length)
            : asked.stream().map(Sstat::field).toList();
  }

  public static String fieldHelp() {
    return FIELDS.stream()
        .map(field -> field.column().heading() + "\n")
        .collect(Collectors.joining());
  }

  /** The columns that were named and have no values. */
  public List<String> unrecorded() {
    return asked.isEmpty()
        ? List.of()
        : fields.stream()
            .filter(field -> field.value() == null)
            .map(field -> field.column().heading())
            .toList();
  }

  /**
   * The rows of the steps that an id names. A job alone stands for its first step, or else its
   * script.
   */
  public List<SstatRow> rows(Job job, String step, Activity activity) {
    List<SstatRow> all = SstatRow.of(job, activity);
    return !step.isEmpty()
        ? all.stream().filter(row -> row.step().equals(step)).toList()
        : arguments.has("allsteps")
            ? all
            : all.stream()
                .skip(all.size() > 1 && all.getFirst().step().equals("batch") ? 1 : 0)
                .limit(1)
                .toList();
  }

  public List<String> lines(List<SstatRow> rows) {
    return SlurmTable.lines(
        arguments,
        fields.stream().map(Field::column).toList(),
        rows.stream()
            .map(
                row ->
                    fields.stream()
                        .map(
                            field ->
                                field.value() == null ? "" : field.value().apply(row).toString())
                        .toList())
            .toList());
  }

  private static Field field(String item) {
    String name = SlurmTable.name(item);
    return FIELDS.stream()
        .filter(field -> field.column().heading().regionMatches(true, 0, name, 0, name.length()))
        .min(Comparator.comparingInt(field -> field.column().heading().length()))
        .map(field -> new Field(field.column().sized(item), field.value()))
        .orElseThrow(() -> SlurmTable.unknownField(item));
  }
}
