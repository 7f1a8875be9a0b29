package dev.allot.slurm.commands.squeue;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.RowFormat;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.DateTimes;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns squeue's options into a selection of jobs, and formats those jobs as squeue does. */
public final class Squeue {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("j,jobs=IDS", "Only these jobs"),
                  works("u,user=NAMES", "Only these users' jobs"),
                  works("users=NAMES", "The same as --user"),
                  works("me", "Only your jobs"),
                  works("t,states=STATES", "Only jobs in these states, or all"),
                  works("p,partition=NAMES", "Only jobs in these partitions"),
                  works("A,account=NAMES", "Only jobs of these accounts"),
                  works("n,name=NAMES", "Only jobs with these names"),
                  works("q,qos=NAMES", "Only jobs of these QOS"),
                  works("R,reservation=NAME", "Only jobs in this reservation"),
                  works("w,nodelist=HOSTS", "Only jobs on these nodes"),
                  works("o,format=FORMAT", "Columns by letter, such as \"%.8i %j\""),
                  works("O,Format=FIELDS", "Columns by name, such as JobID,Name:30"),
                  works("helpformat", "List the columns"),
                  works("l,long", "More columns"),
                  works("start", "Pending jobs, with their planned starts"),
                  works("S,sort=LETTERS", "The order, such as P,-i"),
                  works("h,noheader", "No headings"),
                  works("noconvert", "Memory always in MiB"),
                  works("a,all", "All partitions (none is ever hidden)"),
                  works("r,array", "One line for each waiting task of an array"),
                  works("s,steps", "The scripts of running jobs, as steps"),
                  works("L,licenses=NAMES", "Only jobs that ask for one of these licences"),
                  works("i,iterate=SECONDS", "Print again at this interval"),
                  works("P,priority", "One line for each partition that a job waits in"),
                  works("array-unique", "The same as --array"),
                  works("hide", "Without hidden partitions (none is)"),
                  works("local", "Only this cluster (there is no other)"),
                  ThisCluster.OPTION,
                  works("help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(Option.unsupported("federation json sibling yaml"));

  private static final String DEFAULT_FORMAT = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
  private static final String LONG_FORMAT = "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";

  private static final String STEP_FORMAT = "%.15i %.8j %.9P %.8u %.9M %N";
  private static final String START_FORMAT = "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";

  /** The letters of the fields that come from the forecast of the queue. */
  private static final Set<String> FORECAST = Set.of("S", "e", "Y");

  /** With fewer, starting other threads takes longer than writing the rows. */
  private static final int MANY_ROWS = 10_000;

  /** How long a job that has ended is listed, unless it is asked for by id. */
  public static final Duration ENDED_JOB_AGE = Duration.ofMinutes(5);

  private final Arguments arguments;
  private final Map<String, String> environment;
  private final ZonedDateTime now;
  private final SqueueField.Style style;
  private final RowFormat<SqueueField> format;
  private final SqueueOrder order;

  public Squeue(
      Arguments arguments, Map<String, String> environment, ZonedDateTime now, UnixUsers users) {
    arguments.requireSupported();
    this.arguments = arguments;
    this.environment = environment;
    this.now = now;
    style = new SqueueField.Style(now.getZone(), !arguments.has("noconvert"), users);
    format = format(arguments, environment);
    order =
        new SqueueOrder(
            arguments
                .last("sort")
                .orElse(
                    arguments.has("start")
                        ? "S"
                        : environment.getOrDefault(
                            "SQUEUE_SORT", arguments.has("steps") ? "P" : "P,t,-p")),
            style);
  }

  public static String fieldHelp() {
    return SqueueField.help();
  }

  /** The supplier names the caller, and is asked only for --me. */
  public JobSelection selection(Supplier<String> me) {
    List<String> ids =
        JobSelection.ids(JobSelection.idWords(arguments, "jobs"), "Invalid job id: ");
    ListJobsRequest.Builder request =
        ListJobsRequest.newBuilder()
            .setView(showsStarts() ? JobView.JOB_VIEW_BASIC : JobView.JOB_VIEW_BRIEF)
            .addAllIds(ids);
    if (arguments.has("me")) {
      request.addOwners(me.get());
    }
    request.addAllOwners(arguments.items("user", "users"));
    if (request.getOwnersCount() == 0) {
      request.addAllOwners(variable("SQUEUE_USERS"));
    }
    if (!arguments.has("partition")) {
      request.addAllPartitions(variable("SQUEUE_PARTITION"));
    }
    if (!arguments.has("account")) {
      request.addAllAccounts(variable("SQUEUE_ACCOUNT"));
    }
    if (!arguments.has("name")) {
      request.addAllNames(variable("SQUEUE_NAMES"));
    }
    if (!arguments.has("qos")) {
      request.addAllQos(variable("SQUEUE_QOS"));
    }
    List<String> states =
        arguments.has("states") ? arguments.items("states") : variable("SQUEUE_STATES");
    if (ids.isEmpty() && !states.isEmpty()) {
      request.setSince(DateTimes.timestamp(now.minus(ENDED_JOB_AGE)));
    }
    List<JobState> usual =
        arguments.has("steps")
            ? List.of(JobState.JOB_STATE_RUNNING, JobState.JOB_STATE_SUSPENDED)
            : arguments.has("start") ? List.of(JobState.JOB_STATE_PENDING) : JobStates.ACTIVE;
    return JobSelection.of(arguments, request, states.isEmpty() ? usual : JobStates.parse(states));
  }

  /** Arrays must already be split into rows by {@link ArrayRows}. */
  public List<String> lines(List<Job> jobs) {
    List<String> lines = new ArrayList<>(ThisCluster.heading(arguments));
    boolean steps = arguments.has("steps");
    List<String> licences = arguments.items("licenses");
    if (!arguments.has("noheader")) {
      if (arguments.has("long")) {
        lines.add(DateTimes.stamp(now));
      }
      lines.add(
          format.row(
              field -> steps && field.letter().equals("i") ? "STEPID" : field.heading(),
              _ -> false));
    }
    boolean unfolds =
        arguments.has("array")
            || arguments.has("array-unique")
            || environment.containsKey("SQUEUE_ARRAY");
    List<Job> rows =
        jobs.stream()
            .filter(
                job ->
                    licences.isEmpty()
                        || licences.stream().anyMatch(job.getResources()::containsLicences))
            .toList();
    if (arguments.has("priority")) {
      rows = rows.stream().flatMap(Squeue::inEachPartition).toList();
    }
    List<Job> sorted = order.sorted(rows);
    Stream<Job> shown = sorted.size() < MANY_ROWS ? sorted.stream() : sorted.parallelStream();
    lines.addAll(
        (unfolds ? shown.flatMap(ArrayRows::unfolded) : shown)
            .map(
                job ->
                    format.row(
                        field -> steps ? ofScript(field, job) : field.value().apply(job, style),
                        SqueueField::isLengthOfTime))
            .toList());
    return lines;
  }

  /** A remark for standard error, if the planned starts shown are from before the latest change. */
  public Optional<String> staleness(List<Job> jobs) {
    return jobs.stream()
        .filter(job -> showsStarts() && job.getPlannedStart().hasForecastTime())
        .findFirst()
        .map(
            job ->
                "the queue is long or busy, so the planned starts are as of "
                    + style.time(job.getPlannedStart().getForecastTime()));
  }

  /** Only then is it worth waiting for the forecast of the queue, which the brief view does not. */
  private boolean showsStarts() {
    return format.columns().stream().anyMatch(column -> FORECAST.contains(column.field().letter()))
        || arguments.last("sort").stream()
            .anyMatch(keys -> FORECAST.stream().anyMatch(keys::contains));
  }

  /** What is wrong with the format. The rows are printed all the same. */
  public List<String> faults() {
    return format.faults().stream().map(SqueueField::unknown).toList();
  }

  private String ofScript(SqueueField field, Job job) {
    return switch (field.letter()) {
      case "i" -> ArrayRows.id(job) + ".batch";
      case "j" -> "batch";
      case "N" -> SqueueField.text("B", job, style);
      default -> field.value().apply(job, style);
    };
  }

  private List<String> variable(String name) {
    return GivenOption.items(environment.getOrDefault(name, ""));
  }

  private static RowFormat<SqueueField> ofLetters(String format) {
    return RowFormat.ofLetters(format, SqueueField::byLetter, SqueueField::lettered);
  }

  private static RowFormat<SqueueField> ofNames(String format) {
    return RowFormat.ofNames(format, SqueueField::byName);
  }

  private static RowFormat<SqueueField> format(
      Arguments arguments, Map<String, String> environment) {
    if (Stream.of("format", "Format", "long").filter(arguments::has).count() > 1) {
      throw new SyntaxException("--format, --Format and --long each choose the columns; keep one");
    }
    return arguments
        .last("format")
        .map(Squeue::ofLetters)
        .or(() -> arguments.last("Format").map(Squeue::ofNames))
        .or(() -> arguments.last("steps").map(_ -> ofLetters(STEP_FORMAT)))
        .or(() -> arguments.last("long").map(_ -> ofLetters(LONG_FORMAT)))
        .or(() -> arguments.last("start").map(_ -> ofLetters(START_FORMAT)))
        .or(() -> Optional.ofNullable(environment.get("SQUEUE_FORMAT")).map(Squeue::ofLetters))
        .or(() -> Optional.ofNullable(environment.get("SQUEUE_FORMAT2")).map(Squeue::ofNames))
        .orElseGet(() -> ofLetters(DEFAULT_FORMAT));
  }

  private static Stream<Job> inEachPartition(Job job) {
    return Stream.of(job.getPartition().split(",", -1))
        .map(name -> job.toBuilder().setPartition(name).build());
  }
}
