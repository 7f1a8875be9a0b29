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
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.DateTimes;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns sacct's options into a selection of jobs, and formats those jobs as sacct does. */
public final class Sacct {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("j,jobs=IDS", "Only these jobs, whoever owns them and however old"),
                  works("u,user=NAMES", "Only these users' jobs (yours)"),
                  works("uid=NAMES", "The same as --user"),
                  works("a,allusers", "Everyone's jobs"),
                  works("s,state=STATES", "Only jobs that are now in these states"),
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
                  works("local", "Only this cluster (there is no other)"),
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("D,duplicates", "a requeued job keeps only its last run"),
                  ignored("T,truncate", "times are shown as they were"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(
              Option.unsupported(
                  """
          x,associations=X B,batch-script c,completion C,constraints=X env-vars federation f,file=X F,flags=X g,gid=X group=X json
          I,ncpus=X i,nnodes=X R,reason=X k,timelimit-min=X K,timelimit-max=X use-local-uid W,wckeys=X whole-hetjob[=X] yaml
          """));

  private static final String DEFAULT_FORMAT =
      "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
  private static final String LONG_FORMAT =
      "JobID,JobIDRaw,JobName,Partition,MaxRSS,TotalCPU,NTasks,AllocCPUS,Elapsed,State,ExitCode,ReqMem,ReqTRES,AllocTRES";
  private static final Pattern STEP_SUFFIX = Pattern.compile("\\.(batch|\\d+)$");

  private final Arguments arguments;
  private final ZonedDateTime now;
  private final List<SacctField> fields;
  private final boolean parsable;
  private final UnixUsers users;
  private final String unit;

  public Sacct(
      Arguments arguments, Map<String, String> environment, ZonedDateTime now, UnixUsers users) {
    this.users = users;
    unit =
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
    this.now = now;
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
      warnings.add("not recorded, and so left blank: " + String.join(", ", blank));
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
                .map(id -> STEP_SUFFIX.matcher(id).replaceFirst(""))
                .toList(),
            "Bad job/step specified: ");
    ListJobsRequest.Builder request = ListJobsRequest.newBuilder().addAllIds(ids);
    if (!arguments.has("allusers")) {
      request.addAllOwners(arguments.items("user", "uid"));
      if (ids.isEmpty() && request.getOwnersCount() == 0 && !me.get().equals("root")) {
        request.addOwners(me.get());
      }
    }
    Optional<ZonedDateTime> since =
        arguments
            .last("starttime")
            .or(() -> ids.isEmpty() ? Optional.of("today") : Optional.empty())
            .map(text -> DateTimes.parse(text, now));
    // "now" is no bound at all, so that a slow clock here cannot hide a job just submitted.
    Optional<ZonedDateTime> until =
        arguments
            .last("endtime")
            .filter(text -> !text.equalsIgnoreCase("now"))
            .map(text -> DateTimes.parse(text, now));
    if (since.isPresent() && until.isPresent() && since.get().isAfter(until.get())) {
      throw new SyntaxException(
          "the start time (midnight, unless given) is after --endtime; give an earlier --starttime");
    }
    since.map(DateTimes::timestamp).ifPresent(request::setSince);
    until.map(DateTimes::timestamp).ifPresent(request::setUntil);
    return JobSelection.of(
        arguments,
        request,
        JobStates.parse(arguments.has("state") ? arguments.items("state") : List.of("all")));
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
    Set<String> named = new HashSet<>(arguments.items("jobs"));
    Set<String> withNamedStep =
        named.stream()
            .map(STEP_SUFFIX::matcher)
            .filter(Matcher::find)
            .map(id -> id.replaceFirst(""))
            .collect(Collectors.toSet());
    boolean steps = !arguments.has("allocations");
    boolean unfolds = arguments.has("array");
    for (Job job : unfolds ? jobs.stream().flatMap(ArrayRows::unfolded).toList() : jobs) {
      List<String> ids = List.of(job.getId(), ArrayRows.id(job), ArrayRows.arrayId(job));
      boolean whole =
          !steps
              || ids.stream().anyMatch(named::contains)
              || ids.stream().noneMatch(withNamedStep::contains);
      for (SacctRow row : rows(job, steps)) {
        if (whole || ids.stream().anyMatch(id -> named.contains(id + row.suffix()))) {
          lines.add(line(field -> Printable.line(field.value().apply(row).toString()), "+"));
        }
      }
    }
    return lines;
  }

  private List<SacctRow> rows(Job job, boolean steps) {

    List<SacctRow> rows = new ArrayList<>();
    rows.add(new SacctRow(job, false, null, now.getZone(), unit, users));
    if (steps && job.getAllocationCount() > 0 && !job.getDetailsWithheld()) {
      rows.add(new SacctRow(job, true, null, now.getZone(), unit, users));
      job.getStepsList()
          .forEach(step -> rows.add(new SacctRow(job, true, step, now.getZone(), unit, users)));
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
