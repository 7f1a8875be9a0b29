package dev.allot.slurm.commands.sprio;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.PriorityWeights;
import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.FixedWidth;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.options.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns sprio's options into a selection of jobs, and formats their priorities. */
public final class Sprio {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("j,jobs=IDS", "Only these jobs"),
                  works("u,user=NAMES", "Only these users' jobs"),
                  works("p,partition=NAMES", "Only priorities in these partitions"),
                  works("l,long", "More columns"),
                  works("n,norm", "Factors from 0 to 1 instead of points"),
                  works("w,weights", "Only the weights"),
                  works("o,format=FORMAT", "Columns by letter, such as \"%.10i %.10Y %.10F\""),
                  works("S,sort=LETTERS", "The order, such as r,-y"),
                  works("h,noheader", "No headings"),
                  ThisCluster.OPTION,
                  works("help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(
              List.of(
                  works("local", ThisCluster.ALONE).from("SPRIO_LOCAL"),
                  works("federation", ThisCluster.ALONE).from("SPRIO_FEDERATION"),
                  works("sibling", ThisCluster.ALONE).from("SPRIO_SIBLING")))
          .reading(
              Variable.works("SPRIO_FORMAT", "--format, unless an option chooses the columns"),
              Variable.DEBUG_FLAGS);

  private static final Pattern FIELD = Pattern.compile("%(\\.?)(\\d*)(.?)");

  private final Arguments arguments;
  private final String givenFormat;
  private final Comparator<SprioRow> order;

  public Sprio(Arguments arguments, Map<String, String> environment) {
    this.arguments = arguments;
    arguments.requireSupported();
    givenFormat = arguments.last("format").orElse(environment.getOrDefault("SPRIO_FORMAT", ""));
    String _ = line(givenFormat, SprioRow::heading);
    Comparator<SprioRow> chosen = (_, _) -> 0;
    for (String key : arguments.items("sort")) {
      String letter = key.replaceFirst("^[-+]", "");
      String _ = SprioRow.heading(letter);
      chosen =
          chosen.thenComparing(
              key.startsWith("-") ? SprioRow.by(letter).reversed() : SprioRow.by(letter));
    }
    order = chosen.thenComparing(SprioRow.by("i"));
  }

  public JobSelection selection() {
    List<String> words =
        arguments.has("jobs") || !arguments.operands().isEmpty()
            ? JobSelection.idWords(arguments, "jobs")
            : List.of();
    return JobSelection.of(
        arguments,
        ListJobsRequest.newBuilder()
            .addAllIds(JobSelection.ids(words, "Invalid job id: "))
            .addAllOwners(arguments.items("user")),
        List.of(JobState.JOB_STATE_PENDING));
  }

  public List<String> weights(PriorityWeights weights) {
    String format = format(weights, false);
    List<String> lines = header(format);
    lines.add(line(format, letter -> SprioRow.weight(letter, weights)));
    return lines;
  }

  public List<String> lines(List<Job> jobs, PriorityWeights weights) {
    List<String> partitions = arguments.items("partition");
    List<SprioRow> rows =
        jobs.stream()
            .filter(job -> !job.getReason().startsWith("JobHeld"))
            .flatMap(
                job ->
                    job.getPrioritiesList().stream().map(priority -> new SprioRow(job, priority)))
            .filter(
                row -> partitions.isEmpty() || partitions.contains(row.priority().getPartition()))
            .sorted(order)
            .toList();
    if (rows.isEmpty()
        && (arguments.has("jobs") || arguments.has("user") || !arguments.operands().isEmpty())) {
      return List.of("Unable to find jobs matching user/id(s) specified");
    }
    String format = format(weights, arguments.has("norm"));
    List<String> lines = header(format);
    rows.forEach(row -> lines.add(line(format, row::text)));
    return lines;
  }

  private List<String> header(String format) {
    return new ArrayList<>(
        arguments.has("noheader") ? List.of() : List.of(line(format, SprioRow::heading)));
  }

  /** Unless it is long, only factors that have a weight get a column. */
  private String format(PriorityWeights weights, boolean normal) {
    if (!givenFormat.isEmpty()) {
      return givenFormat;
    }
    boolean all = arguments.has("long");
    StringBuilder format =
        new StringBuilder("%.15i %9r" + (all ? " %.8u" : "") + (normal ? " %10y" : " %.10Y %.10S"));
    for (String letter : List.of("A", "B", "F", "J", "P", "Q", "V", "X")) {
      boolean weighs = !SprioRow.weight(letter, weights).equals("0");
      // As points, the factors that Slurm lacks are in SITE.
      if ("VX".contains(letter) ? normal && weighs : all || weighs) {
        format.append(normal ? " %10" + letter.toLowerCase(Locale.ROOT) : " %.10" + letter);
      }
    }
    return format + (!all ? "" : normal ? " %20t" : " %.11N %.20T");
  }

  private static String line(String format, UnaryOperator<String> text) {
    return FIELD
        .matcher(format)
        .replaceAll(
            field ->
                Matcher.quoteReplacement(
                    field.group(3).equals("%")
                        ? "%"
                        : FixedWidth.fit(
                            Printable.line(text.apply(field.group(3))),
                            FixedWidth.width(field.group(2)),
                            !field.group(1).isEmpty(),
                            "")));
  }
}
