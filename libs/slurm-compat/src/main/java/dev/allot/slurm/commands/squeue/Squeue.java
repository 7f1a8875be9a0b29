package dev.allot.slurm.commands.squeue;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import com.google.protobuf.Timestamp;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.JobSteps;
import dev.allot.slurm.jobs.RowFormat;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.json.JobJson;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.options.Variable;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.StepRef;
import dev.allot.slurm.values.TimeFormat;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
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
                  works("t,states=STATES", "Only jobs in these states, or all")
                      .from("SQUEUE_STATES"),
                  works("p,partition=NAMES", "Only jobs in these partitions")
                      .from("SQUEUE_PARTITION"),
                  works("A,account=NAMES", "Only jobs of these accounts").from("SQUEUE_ACCOUNT"),
                  works("n,name=NAMES", "Only jobs with these names").from("SQUEUE_NAMES"),
                  works("q,qos=NAMES", "Only jobs of these QOS").from("SQUEUE_QOS"),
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
                  works("a,all", "All partitions (none is ever hidden)").from("SQUEUE_ALL"),
                  works("r,array", "One line for each waiting task of an array")
                      .from("SQUEUE_ARRAY"),
                  works("s,steps[=IDS]", "The steps that run, or only these, such as 12.0"),
                  works("L,licenses=NAMES", "Only jobs that ask for one of these licences")
                      .from("SQUEUE_LICENSES"),
                  works("i,iterate=SECONDS", "Print again at this interval"),
                  works("P,priority", "One line for each partition that a job waits in")
                      .from("SQUEUE_PRIORITY"),
                  works("array-unique", "The same as --array"),
                  works("hide", "Without hidden partitions (none is)"),
                  works("local", ThisCluster.ALONE).from("SQUEUE_LOCAL"),
                  works("federation", ThisCluster.ALONE).from("SQUEUE_FEDERATION"),
                  works("sibling", ThisCluster.ALONE).from("SQUEUE_SIBLING"),
                  works("notme", "Only other users' jobs"),
                  works("only-job-state", "Only each job's id and state"),
                  works("expand-patterns", "The paths of streams with their symbols filled in"),
                  works("helpFormat", "The same as --helpformat"),
                  works("helpstate", "List the states"),
                  ThisCluster.OPTION,
                  works("help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(JsonAnswer.OPTIONS)
          .reading(
              Variable.works("SQUEUE_FORMAT", "--format, unless an option chooses the columns"),
              Variable.works("SQUEUE_FORMAT2", "--Format, likewise"),
              Variable.works("SQUEUE_SORT", "--sort"),
              Variable.works("SQUEUE_USERS", "--user, unless an option names users"),
              Variable.TIME_FORMAT,
              Variable.TASK_LIST_LENGTH,
              Variable.DEBUG_FLAGS);

  private static final String DEFAULT_FORMAT = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
  private static final String LONG_FORMAT = "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";

  private static final String STATE_FORMAT = "%.18i %.2t";
  private static final String STEP_FORMAT = "%.15i %.8j %.9P %.8u %.9M %N";
  private static final String START_FORMAT = "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";

  /** The letters of the fields that come from the forecast of the queue. */
  private static final Set<String> FORECAST = Set.of("S", "e", "Y");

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
    style =
        new SqueueField.Style(
            TimeFormat.of(environment, now),
            !arguments.has("noconvert"),
            arguments.has("expand-patterns"),
            users);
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
        JobSelection.ids(
            arguments.has("steps")
                ? namedSteps().stream().map(StepRef::job).toList()
                : JobSelection.idWords(arguments, "jobs"),
            "Invalid job id: ");
    ListJobsRequest.Builder request =
        ListJobsRequest.newBuilder()
            .setView(
                showsStarts() || JsonAnswer.isAskedFor(arguments)
                    ? JobView.JOB_VIEW_BASIC
                    : JobView.JOB_VIEW_BRIEF)
            .addAllIds(ids);
    if (arguments.has("me")) {
      request.addOwners(me.get());
    }
    request.addAllOwners(arguments.items("user", "users"));
    if (request.getOwnersCount() == 0) {
      request.addAllOwners(variable("SQUEUE_USERS"));
    }
    List<String> states = arguments.items("states");
    if (ids.isEmpty() && !states.isEmpty()) {
      request.setSince(DateTimes.timestamp(now.minus(ENDED_JOB_AGE)));
    }
    List<JobState> usual =
        arguments.has("steps")
            ? List.of(JobState.JOB_STATE_RUNNING, JobState.JOB_STATE_SUSPENDED)
            : arguments.has("start") ? List.of(JobState.JOB_STATE_PENDING) : JobStates.ACTIVE;
    return JobSelection.of(arguments, request, states.isEmpty() ? usual : JobStates.parse(states));
  }

  /** Whether just one job is named, and only once. Slurm fails for an unknown job only then. */
  public boolean namesOneJob() {
    return JobSelection.idWords(arguments, "jobs").size() == 1;
  }

  public JsonAnswer json(Listing<Job> listing) {
    List<Job> rows = listing.sorted();
    return arguments.has("only-job-state")
        ? JobJson.states(rows)
        : JobJson.answer(rows, style.users(), now.toInstant());
  }

  /** Takes rows in any order, and keeps of each only its place and what is shown of it. */
  public final class Listing<T> {
    private record Entry<T>(SqueueOrder.Place place, List<T> shown) {}

    private final Function<Job, List<T>> show;
    private final List<Entry<T>> entries = new ArrayList<>();
    private final List<String> licences = arguments.items("licenses");
    private final boolean byPartition = arguments.has("priority");
    private final boolean unfolds = arguments.has("array") || arguments.has("array-unique");
    private final boolean showsStarts = showsStarts();
    private Optional<Timestamp> forecastTime = Optional.empty();

    private Listing(Function<Job, List<T>> show) {
      this.show = show;
    }

    /** Arrays must already be split into rows by {@link ArrayRows}. */
    public void add(Job row) {
      if (!licences.isEmpty()
          && licences.stream().noneMatch(row.getResources()::containsLicences)) {
        return;
      }
      if (showsStarts && row.getPlannedStart().hasForecastTime()) {
        forecastTime = Optional.of(row.getPlannedStart().getForecastTime());
      }
      for (Job job : byPartition ? inEachPartition(row).toList() : List.of(row)) {
        entries.add(
            new Entry<>(
                order.placeOf(job),
                unfolds
                    ? ArrayRows.unfolded(job).map(show).flatMap(List::stream).toList()
                    : show.apply(job)));
      }
    }

    public boolean isEmpty() {
      return entries.isEmpty();
    }

    /**
     * A remark for standard error, if the planned starts shown are from before the latest change.
     */
    public Optional<String> staleness() {
      return forecastTime.map(
          time -> "the queue is long or busy, so the planned starts are as of " + style.time(time));
    }

    private List<T> sorted() {
      entries.sort((one, other) -> order.compare(one.place(), other.place()));
      List<T> all = new ArrayList<>(entries.size());
      entries.forEach(entry -> all.addAll(entry.shown()));
      return all;
    }
  }

  /** A listing for {@link #json}. */
  public Listing<Job> jobListing() {
    return new Listing<>(List::of);
  }

  /** A listing for {@link #lines}. */
  public Listing<String> lineListing() {
    boolean steps = arguments.has("steps");
    List<StepRef> named = steps ? namedSteps() : List.of();
    UnaryOperator<Job> shortener = ArrayRows.shortener(environment);
    return new Listing<>(
        row -> {
          Job job = shortener.apply(row);
          return steps
              ? JobSteps.withScript(job).stream()
                  .filter(step -> JobSteps.isNamed(named, job, JobSteps.name(step)))
                  .map(
                      step ->
                          format.row(
                              field -> ofStep(field, job, step), SqueueField::isLengthOfTime))
                  .toList()
              : List.of(
                  format.row(
                      field -> field.value().apply(job, style), SqueueField::isLengthOfTime));
        });
  }

  /** The columns that are asked for and that Allot has no values for. */
  public List<String> warnings() {
    List<String> blank =
        format.columns().stream()
            .map(column -> column.field().name())
            .filter(UnusedSqueueFields.NOT_RECORDED::contains)
            .distinct()
            .toList();
    return blank.isEmpty()
        ? List.of()
        : List.of("not recorded, and so N/A: " + String.join(", ", blank));
  }

  public List<String> lines(Listing<String> listing) {
    List<String> lines = new ArrayList<>(ThisCluster.heading(arguments));
    boolean steps = arguments.has("steps");
    if (!arguments.has("noheader")) {
      if (arguments.has("long") || arguments.has("iterate")) {
        lines.add(DateTimes.stamp(now));
      }
      lines.add(
          format.row(
              field ->
                  !steps
                      ? field.heading()
                      : field.letter().equals("i")
                          ? "STEPID"
                          : countsTasks(field) ? "TASKS" : field.heading(),
              _ -> false));
    }
    lines.addAll(listing.sorted());
    return lines;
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

  private List<StepRef> namedSteps() {
    return Stream.concat(
            JobSelection.idWords(arguments, "jobs").stream(), arguments.items("steps").stream())
        .map(StepRef::parse)
        .toList();
  }

  /** Among steps, the letter A stands for the number of tasks. */
  private boolean countsTasks(SqueueField field) {
    return field.letter().equals("A") && arguments.has("format");
  }

  private String ofStep(SqueueField field, Job job, JobStep step) {
    return switch (countsTasks(field) ? "NumTasks" : field.name()) {
      case "JobArrayID", "StepID" -> ArrayRows.id(job) + "." + JobSteps.name(step);
      case "Name", "StepName" -> step.getName();
      case "NumTasks" -> Integer.toString(step.getTasks());
      case "NumCPUs" -> Integer.toString(step.getCpus());
      case "NumNodes" -> Integer.toString(step.getNodes());
      case "NodeList", "Nodes" -> step.getNodeList();
      case "StartTime" -> style.time(step.getStartTime());
      case "TimeUsed" ->
          step.getNumber() < 0
              ? field.value().apply(job, style)
              : TimeSpans.compact(JobSteps.seconds(step, now.toEpochSecond()));
      case "TimeLimit" ->
          step.hasTimeLimit() ? TimeSpans.compact(step.getTimeLimit().getSeconds()) : "UNLIMITED";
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
        .or(() -> arguments.last("only-job-state").map(_ -> ofLetters(STATE_FORMAT)))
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
