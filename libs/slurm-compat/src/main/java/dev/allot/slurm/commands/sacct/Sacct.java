package dev.allot.slurm.commands.sacct;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.FixedWidth;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobSteps;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.json.AccountingJson;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.options.Variable;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.StepRef;
import dev.allot.slurm.values.TimeFormat;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns sacct's options into a selection of jobs, and formats those jobs as sacct does. */
public final class Sacct {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("j,jobs=IDS", "Only these jobs, whoever owns them and however old"),
                  works("u,user=NAMES", "Only these users' jobs (yours)"),
                  works("uid=NAMES", "The same as --user"),
                  works("a,allusers", "Everyone's jobs"),
                  works("s,state=STATES", "Only jobs in these states, now or in a past period"),
                  works("r,partition=NAMES", "Only jobs in these partitions"),
                  works("A,accounts=NAMES", "Only jobs of these accounts"),
                  works("q,qos=NAMES", "Only jobs of these QOS"),
                  works("name=NAMES", "Only jobs with these names"),
                  works("N,nodelist=HOSTS", "Only jobs on these nodes"),
                  works("S,starttime=TIME", "Leave out jobs that ended before this (midnight)"),
                  works("E,endtime=TIME", "Leave out jobs submitted after this"),
                  works("array", "One line for each waiting task of an array"),
                  works("X,allocations", "Jobs without their steps"),
                  works("o,format=FIELDS", "The columns, such as JobID,JobName%30"),
                  works("fields=FIELDS", "The same as --format"),
                  works("e,helpformat", "List the columns"),
                  works("b,brief", "Only JobID, State and ExitCode"),
                  works("n,noheader", "No headings"),
                  works("p,parsable", "End each value with |"),
                  works("P,parsable2", "Put | between values"),
                  works("delimiter=TEXT", "What stands for | in parsable output"),
                  works("noconvert", "Memory always in MiB"),
                  ThisCluster.OPTION,
                  works("L,allclusters", "The same as --clusters=all"),
                  works("l,long", "Many more columns"),
                  works("units=K|M|G|T", "The unit of all memory"),
                  works("local", ThisCluster.ALONE).from("SACCT_LOCAL"),
                  works("federation", ThisCluster.ALONE).from("SACCT_FEDERATION"),
                  works("B,batch-script", "The scripts of the jobs named with -j"),
                  works("env-vars", "Their variables"),
                  works("C,constraints=FEATURES", "Only jobs that asked for one of these features"),
                  works(
                      "g,gid=GROUPS",
                      "Only jobs whose owners have one of these as their main group"),
                  works("group=GROUPS", "The same as --gid"),
                  works("I,ncpus=MIN[-MAX]", "Only jobs that held so many CPUs"),
                  works("i,nnodes=MIN[-MAX]", "Only jobs that held so many nodes"),
                  works("R,reason=WORDS", "Only jobs with one of these reasons"),
                  works(
                      "k,timelimit-min=TIME",
                      "Only jobs with this limit or, with -K, at least this"),
                  works("K,timelimit-max=TIME", "With -k, only jobs with at most this limit"),
                  works("W,wckeys=KEYS", "Only jobs with one of these keys"),
                  works("T,truncate", "Cut starts and ends to the period"),
                  works("expand-patterns", "The paths of streams with their symbols filled in"),
                  works("use-local-uid", "User ids as this machine has them (they always are)"),
                  works("helpstate", "List the states"),
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  works("D,duplicates", "Every run of a job that was requeued"),
                  ignored(
                      "whole-hetjob[=yes|no]",
                      "a leader's number always stands for all its components"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(JsonAnswer.OPTIONS)
          .plus(Option.unsupported("x,associations=X c,completion f,file=X F,flags=X helpreason"))
          .reading(
              Variable.works("SACCT_FORMAT", "--format, unless an option chooses the columns"),
              Variable.TIME_FORMAT,
              Variable.TASK_LIST_LENGTH,
              Variable.DEBUG_FLAGS);

  private static final String DEFAULT_FORMAT =
      "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
  private static final String LONG_FORMAT =
      """
      JobID JobIDRaw JobName Partition MaxVMSize MaxVMSizeNode MaxVMSizeTask AveVMSize MaxRSS
      MaxRSSNode MaxRSSTask AveRSS MaxPages MaxPagesNode MaxPagesTask AvePages MinCPU MinCPUNode
      MinCPUTask AveCPU NTasks AllocCPUS Elapsed State ExitCode AveCPUFreq ReqCPUFreqMin
      ReqCPUFreqMax ReqCPUFreqGov ReqMem ConsumedEnergy MaxDiskRead MaxDiskReadNode
      MaxDiskReadTask AveDiskRead MaxDiskWrite MaxDiskWriteNode MaxDiskWriteTask AveDiskWrite
      ReqTRES AllocTRES TRESUsageInAve TRESUsageInMax TRESUsageInMaxNode TRESUsageInMaxTask
      TRESUsageInMin TRESUsageInMinNode TRESUsageInMinTask TRESUsageInTot TRESUsageOutMax
      TRESUsageOutMaxNode TRESUsageOutMaxTask TRESUsageOutAve TRESUsageOutTot
      """;
  private static final int NAMED_BLANKS = 8;

  private final Arguments arguments;

  private final List<SacctField> fields;
  private final boolean parsable;
  private final UnixUsers users;

  private final Map<String, String> environment;
  private final SacctRow.Style style;
  private final SacctFilter filter;

  public Sacct(
      Arguments arguments, Map<String, String> environment, ZonedDateTime now, UnixUsers users) {
    this.users = users;
    String unit =
        arguments
            .last("units")
            .orElse(arguments.has("noconvert") ? "M" : "")
            .toUpperCase(Locale.ROOT);
    if (unit.length() > 1 || !"KMGT".contains(unit)) {
      throw new SyntaxException("--units takes K, M, G or T, not " + SyntaxException.quote(unit));
    }
    arguments.requireSupported();
    arguments.requireNoOperands("name jobs with -j, and join a list with commas");
    this.arguments = arguments;
    this.environment = environment;
    style =
        new SacctRow.Style(
            TimeFormat.of(environment, now), unit, arguments.has("expand-patterns"), users);
    filter = new SacctFilter(arguments, now, users);
    parsable = arguments.has("parsable") || arguments.has("parsable2");
    List<String> names =
        new ArrayList<>(arguments.has("brief") ? List.of("JobID", "State", "ExitCode") : List.of());
    if (arguments.has("long")) {
      names.add(LONG_FORMAT);
    }
    names.addAll(arguments.items("format", "fields"));
    String format =
        names.isEmpty()
            ? environment.getOrDefault("SACCT_FORMAT", DEFAULT_FORMAT)
            : String.join(",", names);
    fields =
        Arrays.stream(format.strip().split("[,\\s]+", -1))
            .filter(item -> !item.isEmpty())
            .flatMap(item -> SacctField.parse(item).stream())
            .toList();
  }

  public static String fieldHelp() {
    return SacctField.help();
  }

  /** What was asked for that has no effect. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    List<String> blank =
        fields.stream()
            .filter(field -> !field.recorded())
            .map(SacctField::name)
            .distinct()
            .toList();
    if (!blank.isEmpty()) {
      warnings.add(
          "not recorded, and so left blank: "
              + String.join(", ", blank.subList(0, Math.min(blank.size(), NAMED_BLANKS)))
              + (blank.size() > NAMED_BLANKS
                  ? " and " + (blank.size() - NAMED_BLANKS) + " more"
                  : ""));
    }
    if (arguments.has("delimiter") && !parsable) {
      warnings.add("--delimiter has no effect without --parsable or --parsable2");
    }
    return warnings;
  }

  /**
   * The supplier names the caller, and is asked only when the options name neither users nor jobs.
   */
  public JobSelection selection(Supplier<String> me) {
    List<String> ids =
        JobSelection.ids(
            JobSelection.idWords(arguments, "jobs").stream()
                .map(id -> StepRef.parse(id).job())
                .toList(),
            "Bad job/step specified: ");
    ListJobsRequest.Builder request =
        ListJobsRequest.newBuilder().addAllIds(ids).setEarlierAttempts(filter.wantsAttempts());
    if (!arguments.has("allusers")) {
      request.addAllOwners(arguments.items("user", "uid"));
      if (ids.isEmpty() && request.getOwnersCount() == 0 && !me.get().equals("root")) {
        request.addOwners(me.get());
      }
    }
    filter.since().map(DateTimes::timestamp).ifPresent(request::setSince);
    filter.until().map(DateTimes::timestamp).ifPresent(request::setUntil);
    return JobSelection.of(arguments, request, filter.statesToList());
  }

  /**
   * Applies the filters that the selection does not, and --truncate. Without --duplicates, a job
   * has only the last of its runs that they keep.
   */
  public List<Job> kept(List<Job> jobs) {
    return jobs.stream()
        .flatMap(
            job -> {
              List<Job> runs =
                  Stream.concat(job.getEarlierAttemptsList().stream(), Stream.of(job))
                      .filter(filter::keeps)
                      .toList();
              return runs.stream()
                  .skip(arguments.has("duplicates") ? 0 : Math.max(0, runs.size() - 1));
            })
        .map(filter::truncated)
        .toList();
  }

  public JsonAnswer json(List<Job> jobs) {
    return AccountingJson.answer(
        arguments.has("array") ? jobs.stream().flatMap(ArrayRows::unfolded).toList() : jobs,
        !arguments.has("allocations"),
        users);
  }

  /** Arrays must already be split into rows by {@link ArrayRows}. */
  public List<String> lines(List<Job> jobs) {
    List<String> lines = new ArrayList<>();
    if (!arguments.has("noheader")) {
      lines.add(line(SacctField::name, ""));
      if (!parsable) {
        lines.add(line(field -> "-".repeat(Math.abs(field.width())), ""));
      }
    }
    List<StepRef> named =
        JobSelection.idWords(arguments, "jobs").stream().map(StepRef::parse).toList();
    boolean steps = !arguments.has("allocations");
    boolean unfolds = arguments.has("array");
    UnaryOperator<Job> shortener = ArrayRows.shortener(environment);
    for (Job job : unfolds ? jobs.stream().flatMap(ArrayRows::unfolded).toList() : jobs) {
      for (SacctRow row : rows(shortener.apply(job), steps)) {
        if (!steps
            || (row.step()
                ? JobSteps.isNamed(named, job, row.suffix().substring(1))
                : JobSteps.isNamed(named, job, ""))) {
          lines.add(line(field -> Printable.line(field.value().apply(row).toString()), "+"));
        }
      }
    }
    return lines;
  }

  private List<SacctRow> rows(Job job, boolean steps) {

    List<SacctRow> rows = new ArrayList<>();
    rows.add(new SacctRow(job, false, null, style));
    if (steps && job.getAllocationCount() > 0 && !job.getDetailsWithheld()) {
      if (job.getComponent().getOffset() == 0) {
        rows.add(new SacctRow(job, true, null, style));
      }
      job.getStepsList().forEach(step -> rows.add(new SacctRow(job, true, step, style)));
    }
    return rows;
  }

  private String line(Function<SacctField, String> text, String cutMark) {
    if (!parsable) {
      return fields.stream()
          .map(
              field ->
                  FixedWidth.fit(
                          text.apply(field), Math.abs(field.width()), field.width() > 0, cutMark)
                      + " ")
          .collect(Collectors.joining());
    }
    String delimiter = arguments.last("delimiter").orElse("|");
    return fields.stream()
        .map(
            field -> field.isFreeText() ? without(delimiter, text.apply(field)) : text.apply(field))
        .collect(Collectors.joining(delimiter, "", arguments.has("parsable2") ? "" : delimiter));
  }

  /** The text with nothing in it, or at its end, at which a reader would split the line. */
  private static String without(String delimiter, String text) {
    StringBuilder line = new StringBuilder(text).append(delimiter);
    for (int at = line.indexOf(delimiter);
        at < text.length() && !delimiter.isEmpty();
        at = line.indexOf(delimiter, at + 1)) {
      line.setCharAt(at, delimiter.startsWith("?") ? '_' : '?');
    }
    return line.substring(0, text.length());
  }
}
