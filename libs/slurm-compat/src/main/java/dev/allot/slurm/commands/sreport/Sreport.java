package dev.allot.slurm.commands.sreport;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;
import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.GetReportRequest;
import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportGrouping;
import dev.allot.api.v1.ReportKind;
import dev.allot.api.v1.ReportRow;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.SlurmTable;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a command of sreport into one of Allot's reports, and formats that as sreport does. */
public final class Sreport {
  public static final OptionTable TABLE =
      new OptionTable(
          List.of(
              works("n,noheader", "No title and no headings"),
              works("p,parsable", "End each field with |"),
              works("P,parsable2", "Put | between fields"),
              works(
                  "t,time=UNIT",
                  "Seconds, Minutes (the default), Hours, Percent, SecPer, MinPer or HourPer"),
              works(
                  "T,tres=NAMES",
                  "cpu (the default), mem, node, billing, gres/gpu or gres/gpu:TYPE"),
              ThisCluster.OPTION,
              works("a,all_clusters", ThisCluster.ALONE),
              works("local", ThisCluster.ALONE),
              works("federation", ThisCluster.ALONE),
              works("Q,quiet", "No notes on what a report leaves out"),
              works("h,help", "Show this help"),
              works("usage", "The same as --help"),
              works("V,version", "Show the version"),
              ignored("v,verbose", "there is nothing more to print")));

  private static final String RULE = "-".repeat(80);

  private final Arguments arguments;
  private final SreportStatement statement;
  private final SreportUnit unit;
  private final List<String> resources;
  private final Function<GetReportRequest, Report> reports;

  public Sreport(
      Arguments arguments, ZonedDateTime now, Function<GetReportRequest, Report> reports) {
    this.arguments = arguments;
    this.reports = reports;

    statement =
        SreportStatement.parse(arguments.operands().stream().map(Argument::text).toList(), now);
    unit = SreportUnit.named(arguments.last("time").orElse("minutes"));
    resources =
        arguments.has("tres")
            ? arguments.items("tres").stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .flatMap(
                    name ->
                        name.equals("all")
                            ? Stream.of("cpu", "mem", "node", "billing", "gres/gpu")
                            : Stream.of(name))
                .toList()
            : List.of("cpu");
  }

  public List<String> lines() {
    List<Map<String, String>> rows =
        statement.kind() == SreportStatement.Kind.UTILIZATION ? utilization() : usage();
    List<SlurmTable.Column> columns = statement.columns(arguments.has("tres"), unit.width());
    List<String> lines = new ArrayList<>();
    if (!arguments.has("noheader")) {
      lines.addAll(
          List.of(
              RULE,
              statement.title(),
              "Usage reported in %s"
                  .formatted(unit.heading(arguments.has("tres") ? "TRES" : "CPU")),
              RULE));
    }
    lines.addAll(
        SlurmTable.lines(
            arguments,
            columns,
            rows.stream()
                .map(
                    row ->
                        columns.stream()
                            .map(
                                column ->
                                    column.heading().equals("Cluster")
                                        ? ThisCluster.NAME
                                        : row.getOrDefault(
                                            column.heading(),
                                            column.heading().equals("Energy") ? "0" : ""))
                            .toList())
                .toList()));
    return lines;
  }

  /** What reservations keep and no job uses stands under Planned. */
  private List<Map<String, String>> utilization() {
    Report cluster = cluster();
    List<Map<String, String>> rows = new ArrayList<>();
    for (String resource : resources) {
      if (!resource.matches("cpu|gres/gpu")) {
        throw new SyntaxException(
            "the cluster's capacity is on record only for cpu and gres/gpu; leave out "
                + SyntaxException.quote(resource));
      }
      ToDoubleFunction<String> hours = name -> total(cluster, resource, name + " hours");
      Map<String, String> row =
          new HashMap<>(
              Map.of(
                  "TRES Name",
                  resource,
                  "PLND Down",
                  unit.format(0, hours.applyAsDouble("Capacity"))));
      Map.of(
              "Allocated",
              "Allocated",
              "Down",
              "Down",
              "Idle",
              "Idle",
              "Planned",
              "Reserved",
              "Over Comm",
              "Overcommitted",
              "Reported",
              "Capacity")
          .forEach(
              (heading, name) ->
                  row.put(
                      heading,
                      unit.format(hours.applyAsDouble(name), hours.applyAsDouble("Capacity"))));
      rows.add(row);
    }
    return rows;
  }

  private List<Map<String, String>> usage() {
    boolean byAccount = statement.kind() == SreportStatement.Kind.ACCOUNTS;
    Map<List<String>, double[]> members =
        sums(ReportGrouping.REPORT_GROUPING_ACCOUNT, ReportGrouping.REPORT_GROUPING_USER);
    members.keySet().removeIf(key -> !statement.takes(key.getLast()));
    Report cluster = unit.needsCapacity() ? cluster() : Report.getDefaultInstance();
    List<Map<String, String>> rows = new ArrayList<>();
    BiConsumer<List<String>, double[]> add =
        (key, hours) ->
            IntStream.range(0, hours.length)
                .forEach(
                    index ->
                        rows.add(
                            Map.of(
                                "Account",
                                key.getFirst(),
                                "Login",
                                key.getLast(),
                                "TRES Name",
                                resources.get(index),
                                "Used",
                                unit.format(
                                    hours[index],
                                    total(cluster, resources.get(index), "Capacity hours")))));
    if (byAccount) {
      Map<String, List<List<String>>> own =
          members.keySet().stream().collect(Collectors.groupingBy(List::getFirst));
      Map<String, Integer> depths = new HashMap<>();
      sums(row -> depths.put(row.getLabels(0), row.getDepth()), ReportGrouping.REPORT_GROUPING_TREE)
          .forEach(
              (key, hours) -> {
                String indent =
                    " ".repeat(statement.tree() ? depths.getOrDefault(key.getFirst(), 0) : 0);
                if (statement.users().isEmpty()) {
                  add.accept(List.of(indent + key.getFirst(), ""), hours);
                }
                own.getOrDefault(key.getFirst(), List.of())
                    .forEach(
                        member ->
                            add.accept(
                                List.of(
                                    (statement.tree() ? " " : "") + indent + key.getFirst(),
                                    member.getLast()),
                                requireNonNull(members.get(member))));
              });
      return rows;
    }
    (statement.grouped() ? byUser(members) : members)
        .entrySet().stream()
            .sorted(Comparator.comparingDouble(member -> -member.getValue()[0]))
            .limit(statement.count())
            .forEach(member -> add.accept(member.getKey(), member.getValue()));
    return rows;
  }

  private static Map<List<String>, double[]> byUser(Map<List<String>, double[]> members) {
    Map<List<String>, double[]> sums = new LinkedHashMap<>();
    members.keySet().stream()
        .collect(Collectors.groupingBy(List::getLast, TreeMap::new, Collectors.toList()))
        .forEach(
            (user, keys) ->
                sums.put(
                    List.of(
                        keys.stream().map(List::getFirst).collect(Collectors.joining(", ")), user),
                    keys.stream().map(members::get).reduce(Sreport::plus).orElseThrow()));
    return sums;
  }

  private Map<List<String>, double[]> sums(ReportGrouping... groupings) {
    return sums(_ -> {}, groupings);
  }

  /**
   * The hours of each resource by the labels of these groupings, in the report's order. Each row is
   * also shown to a visitor.
   */
  private Map<List<String>, double[]> sums(
      Consumer<ReportRow> visitor, ReportGrouping... groupings) {
    Map<List<String>, double[]> sums = new LinkedHashMap<>();
    for (String account : statement.accounts().isEmpty() ? List.of("") : statement.accounts()) {
      Report report =
          reports.apply(
              statement
                  .request()
                  .setAccount(account)
                  .addAllGroupBy(List.of(groupings))
                  .addGroupBy(ReportGrouping.REPORT_GROUPING_GPU_TYPE)
                  .build());
      Map<List<String>, double[]> own = new LinkedHashMap<>();
      for (ReportRow row : report.getRowsList()) {
        visitor.accept(row);
        own.merge(
            List.copyOf(row.getLabelsList().subList(0, groupings.length)),
            resources.stream().mapToDouble(resource -> hours(report, row, resource)).toArray(),
            Sreport::plus);
      }
      // One account that is named may lie below another.
      own.forEach(sums::putIfAbsent);
    }
    return sums;
  }

  private static double hours(Report report, ReportRow row, String resource) {
    ToDoubleFunction<String> value =
        name -> row.getValues(report.getValueNamesList().indexOf(name));
    return switch (resource) {
      case "cpu" -> value.applyAsDouble("CPU-hours");
      case "mem" -> value.applyAsDouble("Memory GiB-hours") * 1024;
      case "node" -> value.applyAsDouble("Node-hours");
      case "billing" -> value.applyAsDouble("Billing-hours");
      case "gres/gpu" -> value.applyAsDouble("GPU-hours");
      default -> {
        if (!resource.startsWith("gres/gpu:")) {
          throw new SyntaxException(
              SyntaxException.quote(resource)
                  + " is not reported; use cpu, mem, node, billing, gres/gpu or gres/gpu:TYPE");
        }
        yield resource.equalsIgnoreCase("gres/gpu:" + row.getLabelsList().getLast())
            ? value.applyAsDouble("GPU-hours")
            : 0;
      }
    };
  }

  private Report cluster() {
    return reports.apply(statement.request().setKind(ReportKind.REPORT_KIND_CLUSTER).build());
  }

  private static double total(Report cluster, String resource, String name) {
    return cluster.getTotalsList().stream()
        .filter(row -> resource.replace("gres/", "").equalsIgnoreCase(row.getLabels(1)))
        .mapToDouble(row -> row.getValues(cluster.getValueNamesList().indexOf(name)))
        .sum();
  }

  private static double[] plus(double[] one, double[] other) {
    return IntStream.range(0, one.length).mapToDouble(index -> one[index] + other[index]).toArray();
  }
}
