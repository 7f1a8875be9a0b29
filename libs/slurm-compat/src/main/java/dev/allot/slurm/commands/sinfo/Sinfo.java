package dev.allot.slurm.commands.sinfo;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;
import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Reservation;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.FixedWidth;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.jobs.ReservationSpan;
import dev.allot.slurm.jobs.RowFormat;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.options.Variable;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.TimeFormat;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads sinfo's options, and groups and formats nodes as sinfo does. */
public final class Sinfo {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("p,partition=NAMES", "Only these partitions").from("SINFO_PARTITION"),
                  works("n,nodes=HOSTS", "Only these nodes"),
                  works("t,states=STATES", "Only nodes in these states; a&b asks for both"),
                  works("d,dead", "Only silent nodes"),
                  works("r,responding", "Only nodes that answer"),
                  works("N,Node", "One line for each node and partition"),
                  works("s,summarize", "One line for each partition"),
                  works("R,list-reasons", "Why nodes are out of service"),
                  works("T,reservation", "The reservations"),
                  works("l,long", "More columns"),
                  works("e,exact", "Nodes share a line only if they are alike"),
                  works("o,format=FORMAT", "Columns by letter, such as \"%P %.6D %t\""),
                  works("O,Format=FIELDS", "Columns by name, such as NodeList,Gres:30"),
                  works("helpformat", "List the columns"),
                  works("S,sort=LETTERS", "The order, such as P,-t").from("SINFO_SORT"),
                  works("h,noheader", "No headings"),
                  works("i,iterate=SECONDS", "Print again at this interval"),
                  works("a,all", "All partitions (none is ever hidden)").from("SINFO_ALL"),
                  works("hide", "Without hidden partitions (none is)"),
                  works("noconvert", "Memory in MiB (it always is)"),
                  works("local", ThisCluster.ALONE).from("SINFO_LOCAL"),
                  works("federation", ThisCluster.ALONE).from("SINFO_FEDERATION"),
                  works("F,future", "With nodes that are yet to come (there are none)"),
                  works("helpFormat", "The same as --helpformat"),
                  ThisCluster.OPTION,
                  works("help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(JsonAnswer.OPTIONS)
          .reading(
              Variable.works("SINFO_FORMAT", "--format, unless an option chooses the columns"),
              Variable.TIME_FORMAT,
              Variable.DEBUG_FLAGS);

  private static final int LEAST_FITTING_WIDTH = 9;

  /** What the nodes of one record of JSON have in common. */
  private static final String JSON_GROUPING = "%R%T%f%G%E%i";

  private final Arguments arguments;
  private final Map<String, String> environment;
  private final RowFormat<SinfoField> format;
  private final Comparator<SinfoField.Row> order;
  private final Set<String> partitions;
  private final Predicate<Node> wanted;

  public Sinfo(Arguments arguments, Map<String, String> environment) {
    arguments.requireSupported();
    arguments.requireNoOperands("name partitions with -p, and nodes with -n");
    this.arguments = arguments;
    this.environment = environment;
    format =
        arguments
            .last("Format")
            .filter(names -> !names.equalsIgnoreCase("all") && !JsonAnswer.isAskedFor(arguments))
            .map(names -> RowFormat.ofNames(names, SinfoField::byName))
            .orElseGet(
                () ->
                    RowFormat.ofLetters(
                        JsonAnswer.isAskedFor(arguments)
                            ? JSON_GROUPING
                            : arguments.has("Format")
                                ? "%all"
                                : arguments
                                    .last("format")
                                    .orElseGet(() -> usualFormat(environment)),
                        SinfoField::byLetter,
                        () ->
                            SinfoField.ALL.stream()
                                // Slurm 22.05 has no column for the reservation, and tools count
                                // the
                                // others.
                                .filter(
                                    field ->
                                        !field.letter().isEmpty() && !field.letter().equals("i"))
                                .toList()));
    order =
        order(
            arguments
                .last("sort")
                .orElse(
                    arguments.has("Node") ? "N" : arguments.has("list-reasons") ? "E" : "R,-t"));
    partitions = new HashSet<>(arguments.items("partition"));
    wanted = filter();
  }

  public static String fieldHelp() {
    return SinfoField.ALL.stream()
        .map(
            field ->
                "  %-3s %s\n"
                    .formatted(field.letter().isEmpty() ? "" : "%" + field.letter(), field.name()))
        .collect(Collectors.joining());
  }

  /** What is wrong with the format. The rows are printed all the same. */
  public List<String> faults() {
    return format.faults().stream()
        .map(
            name ->
                "Invalid node format specification: "
                    + Printable.line(name)
                    + "; --helpformat lists the fields")
        .toList();
  }

  /** The supplier gives the running jobs, and is asked only for the GPUs in use. */
  public List<String> lines(
      List<Partition> all, List<Node> nodes, Supplier<List<Job>> running, ZonedDateTime now) {
    List<SinfoField.Row> rows = rows(all, nodes, running, now);
    RowFormat<SinfoField> fitted =
        format.fitted(
            field ->
                Math.max(
                    LEAST_FITTING_WIDTH,
                    rows.stream()
                        .mapToInt(row -> FixedWidth.length(field.text(row)))
                        .max()
                        .orElse(0)));
    List<String> lines = new ArrayList<>(ThisCluster.heading(arguments));
    if (!arguments.has("noheader")) {
      if (arguments.has("long") || arguments.has("iterate")) {
        lines.add(DateTimes.stamp(now));
      }
      lines.add(fitted.row(SinfoField::heading, _ -> false));
    }
    rows.forEach(row -> lines.add(fitted.row(field -> field.text(row), _ -> false)));
    return lines;
  }

  /** For --reservation. */
  public List<String> lines(List<Reservation> reservations, ZonedDateTime now) {
    if (reservations.isEmpty()) {
      return List.of("No reservations in the system");
    }
    int width =
        Math.max(
            LEAST_FITTING_WIDTH,
            reservations.stream().mapToInt(one -> one.getName().length()).max().orElseThrow());
    String row = "%-" + width + "s  %8s  %19s  %19s  %11s  %s";
    List<String> lines =
        new ArrayList<>(
            arguments.has("noheader")
                ? List.of()
                : List.of(
                    row.formatted(
                        "RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST")));
    for (Reservation one : reservations) {
      ReservationSpan span = ReservationSpan.of(one, now);
      TimeFormat times = TimeFormat.of(environment, now);
      lines.add(
          Printable.line(
              row.formatted(
                  one.getName(),
                  span.state(),
                  times.format(span.start()),
                  times.format(span.end()),
                  span.duration(),
                  one.getNodes())));
    }
    return lines;
  }

  public JsonAnswer json(
      List<Partition> all, List<Node> nodes, Supplier<List<Job>> running, ZonedDateTime now) {
    return JsonAnswer.of("sinfo", rows(all, nodes, running, now), row -> SinfoJson.of(row, nodes));
  }

  private List<SinfoField.Row> rows(
      List<Partition> all, List<Node> everyNode, Supplier<List<Job>> running, ZonedDateTime now) {
    List<Node> nodes =
        everyNode.stream()
            .filter(wanted)
            .sorted(Comparator.comparing(Node::getName, HostList.ORDER))
            .toList();
    boolean exact = arguments.has("exact") || arguments.has("Node");
    List<SinfoField> keys =
        format.columns().stream()
            .map(RowFormat.Column::field)
            .filter(
                field ->
                    field.kind() == SinfoField.Kind.SHARED
                        || (exact && field.kind() == SinfoField.Kind.LEAST))
            .toList();
    boolean showsEveryPartition =
        !arguments.has("Node")
            && !JsonAnswer.isAskedFor(arguments)
            && keys.stream().anyMatch(field -> field.letter().matches("[PR]"));
    Map<List<String>, SinfoField.Row> first = new LinkedHashMap<>();
    Map<List<String>, Map<String, Node>> members = new HashMap<>();
    for (Partition partition : all) {
      if (!partitions.isEmpty() && !partitions.contains(partition.getName())) {
        continue;
      }
      SinfoField.Row empty =
          new SinfoField.Row(partition, List.of(), TimeFormat.of(environment, now), running);
      List<SinfoField.Row> singles =
          nodes.stream()
              .filter(node -> node.getPartitionsList().contains(partition.getName()))
              .map(node -> empty.of(List.of(node)))
              .toList();
      for (SinfoField.Row row :
          singles.isEmpty() && showsEveryPartition ? List.of(empty) : singles) {
        List<String> key = new ArrayList<>(keys.stream().map(field -> field.text(row)).toList());
        key.add(arguments.has("Node") ? partition.getName() + " " + row.node().getName() : "");
        key.add(
            JsonAnswer.isAskedFor(arguments) && row.node().getCapacity().getGpus() > 0
                ? SinfoField.byName("GresUsed").orElseThrow().text(row)
                : "");
        first.putIfAbsent(key, row);
        Map<String, Node> together =
            members.computeIfAbsent(key, _ -> new TreeMap<>(HostList.ORDER));
        row.nodes().forEach(node -> together.put(node.getName(), node));
      }
    }
    return first.entrySet().stream()
        .map(
            row ->
                row.getValue().of(List.copyOf(requireNonNull(members.get(row.getKey())).values())))
        .sorted(order)
        .toList();
  }

  private String usualFormat(Map<String, String> environment) {
    boolean more = arguments.has("long");
    if (arguments.has("summarize")) {
      return "%#P %.5a %.10l %.16F %N";
    }
    if (arguments.has("Node")) {
      return more ? "%#N %.6D %.#P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "%#N %.6D %.#P %6t";
    }
    if (arguments.has("list-reasons")) {
      return more ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
    }
    return more
        ? "%#P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %N"
        : environment.getOrDefault("SINFO_FORMAT", "%#P %.5a %.10l %.6D %.6t %N");
  }

  private Predicate<Node> filter() {
    Set<String> named =
        new HashSet<>(
            arguments.has("nodes")
                ? HostList.expand(String.join(",", arguments.items("nodes")))
                : List.of());
    Predicate<Node> state =
        arguments.items("states").stream()
            .map(
                all ->
                    Stream.of(all.split("&", -1))
                        .map(NodeFacts::filter)
                        .reduce(Predicate::and)
                        .orElseThrow())
            .reduce(Predicate::or)
            .orElse(node -> !arguments.has("list-reasons") || !node.getReason().isEmpty());
    boolean dead = arguments.has("dead");
    boolean responding = arguments.has("responding");
    return state.and(
        node ->
            (named.isEmpty() || named.contains(node.getName()))
                && !(NodeFacts.isSilent(node) ? responding : dead));
  }

  private static Comparator<SinfoField.Row> order(String keys) {
    Comparator<SinfoField.Row> order = (_, _) -> 0;
    Set<String> seen = new HashSet<>();
    for (Matcher key = Pattern.compile("([-+#]*+)([^,])").matcher(keys); key.find(); ) {
      String letter = key.group(2);
      Comparator<SinfoField.Row> next =
          SinfoField.byLetter(letter)
              .orElseThrow(
                  () ->
                      new SyntaxException(
                          "Invalid sort specification: "
                              + Printable.line(letter)
                              + "; --helpformat lists the fields"))
              .order();
      order =
          seen.add(letter)
              ? order.thenComparing(key.group(1).contains("-") ? next.reversed() : next)
              : order;
    }
    return order;
  }
}
