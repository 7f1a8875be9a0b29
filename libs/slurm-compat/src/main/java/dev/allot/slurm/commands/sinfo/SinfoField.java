package dev.allot.slurm.commands.sinfo;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.slurm.commands.scontrol.ClusterDescriptions;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.PartitionSharing;
import dev.allot.slurm.values.TimeFormat;
import dev.allot.slurm.values.TimeSpans;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * One column that sinfo can print.
 *
 * @param letter its name after "%", or empty
 */
record SinfoField(
    String letter, String name, String heading, Kind kind, Function<Row, Object> value) {
  /** How a column bears on which nodes share a row. */
  enum Kind {
    /** They must agree on it. */
    SHARED,
    /** They must agree on it only with --exact; otherwise the least is shown, with a plus. */
    LEAST,
    /** It is about all of them together. */
    SUM
  }

  /** Nodes of one partition, which are none only if it is empty. */
  record Row(Partition partition, List<Node> nodes, TimeFormat times, Supplier<List<Job>> running) {
    Node node() {
      return nodes.isEmpty() ? Node.getDefaultInstance() : nodes.getFirst();
    }

    long sum(Predicate<Node> which, ToLongFunction<Node> amount) {
      return nodes.stream().filter(which).mapToLong(amount).sum();
    }

    Row of(List<Node> others) {
      return new Row(partition, others, times, running);
    }
  }

  static final List<SinfoField> ALL =
      List.of(
          shared(
              "a",
              "Available",
              "AVAIL",
              row ->
                  NodeFacts.availability(row.partition())
                      .replace("INACTIVE", "INACT")
                      .toLowerCase(Locale.ROOT)),
          shared("b", "features_act", "ACTIVE_FEATURES", row -> NodeFacts.features(row.node())),
          least("c", "CPUs", "CPUS", node -> node.getCapacity().getCpus()),
          least("d", "Disk", "TMP_DISK", _ -> 0),
          range("e", "FreeMem", "FREE_MEM", NodeFacts::freeMemory),
          shared("f", "Features", "AVAIL_FEATURES", row -> NodeFacts.features(row.node())),
          shared(
              "g",
              "Groups",
              "GROUPS",
              row ->
                  row.partition().getAccess().getGroupsCount() == 0
                      ? "all"
                      : String.join(",", row.partition().getAccess().getGroupsList())),
          shared(
              "h", "OverSubscribe", "OVERSUBSCRIBE", row -> PartitionSharing.text(row.partition())),
          shared("i", "Reservation", "RESERVATION", row -> row.node().getReservation()),
          shared(
              "l",
              "Time",
              "TIMELIMIT",
              row ->
                  row.partition().hasMaxTime()
                      ? TimeSpans.compact(row.partition().getMaxTime().getSeconds())
                      : "infinite"),
          least("m", "Memory", "MEMORY", node -> node.getCapacity().getMemoryMib()),
          shared("n", "NodeHost", "HOSTNAMES", row -> row.node().getName()),
          shared("o", "NodeAddr", "NODE_ADDR", row -> row.node().getName()),
          shared("p", "PriorityTier", "PRIO_TIER", row -> row.partition().getRank().getTier()),
          shared("r", "Root", "ROOT", _ -> "no"),
          shared(
              "s",
              "Size",
              "JOB_SIZE",
              row ->
                  "1-"
                      + (row.partition().getMaxNodes() == 0
                          ? "infinite"
                          : Integer.toString(row.partition().getMaxNodes()))),
          shared(
              "t",
              "StateCompact",
              "STATE",
              row -> row.nodes().isEmpty() ? "n/a" : NodeFacts.state(row.node(), true)),
          shared(
              "u",
              "User",
              "USER",
              row -> row.node().hasDrain() ? row.node().getDrain().getUser() : "Unknown"),
          shared(
              "v",
              "Version",
              "VERSION",
              row -> row.node().hasSystem() ? row.node().getSystem().getVersion() : "N/A"),
          least("w", "Weight", "WEIGHT", node -> Math.max(1, node.getWeight())),
          shared(
              "z",
              "SocketCoreThread",
              "S:C:T",
              row ->
                  NodeFacts.shape(row.node()).stream()
                      .map(String::valueOf)
                      .collect(Collectors.joining(":"))),
          sum(
              "A",
              "NodeAI",
              "NODES(A/I)",
              row ->
                  row.sum(NodeFacts::isBusy, _ -> 1) + "/" + row.sum(SinfoField::isIdle, _ -> 1)),
          shared("B", "MaxCPUsPerNode", "MAX_CPUS_PER_NODE", _ -> "UNLIMITED"),
          sum("C", "CPUsState", "CPUS(A/I/O/T)", SinfoField::cpus),
          sum("D", "Nodes", "NODES", row -> row.nodes().size()),
          shared(
              "E",
              "Reason",
              "REASON",
              row -> row.node().getReason().isEmpty() ? "none" : row.node().getReason()),
          sum(
              "F",
              "NodeAIOT",
              "NODES(A/I/O/T)",
              row ->
                  split(
                      row.sum(NodeFacts::isBusy, _ -> 1),
                      row.sum(SinfoField::isIdle, _ -> 1),
                      row.nodes().size())),
          shared("G", "Gres", "GRES", row -> NodeFacts.gres(row.node())),
          shared(
              "H",
              "TimeStamp",
              "TIMESTAMP",
              row ->
                  row.node().hasDrain()
                      ? row.times().format(row.node().getDrain().getTime())
                      : "Unknown"),
          shared(
              "I",
              "PriorityJobFactor",
              "PRIO_JOB_FACTOR",
              row -> row.partition().getRank().getPriority()),
          shared(
              "L",
              "DefaultTime",
              "DEFAULTTIME",
              row ->
                  row.partition().hasDefaultTime()
                      ? TimeSpans.compact(row.partition().getDefaultTime().getSeconds())
                      : "n/a"),
          shared(
              "M",
              "PreemptMode",
              "PREEMPT_MODE",
              row -> ClusterDescriptions.preemption(row.partition())),
          sum(
              "N",
              "NodeList",
              "NODELIST",
              row -> HostList.compress(row.nodes().stream().map(Node::getName).toList())),
          range("O", "CPUsLoad", "CPU_LOAD", NodeFacts::load),
          shared(
              "P",
              "Partition",
              "PARTITION",
              row -> row.partition().getName() + (row.partition().getIsDefault() ? "*" : "")),
          shared("R", "PartitionName", "PARTITION", row -> row.partition().getName()),
          shared("S", "AllocNodes", "ALLOCNODES", _ -> "all"),
          shared(
              "T",
              "StateLong",
              "STATE",
              row -> row.nodes().isEmpty() ? "n/a" : NodeFacts.state(row.node(), false)),
          shared(
              "U",
              "UserLong",
              "USER",
              row -> row.node().hasDrain() ? row.node().getDrain().getUser() : "Unknown"),
          shared("V", "Cluster", "CLUSTER", _ -> ThisCluster.NAME),
          least("X", "Sockets", "SOCKETS", node -> NodeFacts.shape(node).get(0)),
          least("Y", "Cores", "CORES", node -> NodeFacts.shape(node).get(1)),
          least("Z", "Threads", "THREADS", node -> NodeFacts.shape(node).get(2)),
          shared(
              "",
              "Comment",
              "COMMENT",
              row -> row.node().getComment().isEmpty() ? "(null)" : row.node().getComment()),
          shared("", "Extra", "EXTRA", _ -> "(null)"),
          shared("", "Port", "PORT", _ -> "N/A"),
          shared("", "Priority", "PRIO_TIER", row -> row.partition().getRank().getTier()),
          shared("", "AllocMem", "ALLOCMEM", row -> row.node().getAllocated().getMemoryMib()),
          shared(
              "",
              "GresUsed",
              "GRES_USED",
              row ->
                  NodeFacts.gresUsed(
                      row.node(),
                      row.node().getAllocated().getGpus() == 0 ? List.of() : row.running().get())),
          shared(
              "",
              "StateComplete",
              "STATECOMPLETE",
              row -> NodeFacts.flags(row.node()).toLowerCase(Locale.ROOT)));

  static Optional<SinfoField> byLetter(String letter) {
    return ALL.stream()
        .filter(field -> !letter.isEmpty() && field.letter.equals(letter))
        .findFirst();
  }

  static Optional<SinfoField> byName(String name) {
    return ALL.stream().filter(field -> field.name.equalsIgnoreCase(name)).findFirst();
  }

  String text(Row row) {
    return value.apply(row).toString();
  }

  Comparator<Row> order() {
    return letter.equalsIgnoreCase("t")
        ? Comparator.comparingInt(row -> NodeFacts.rank(row.node()))
        : Comparator.comparing(this::text, HostList.ORDER);
  }

  static boolean isIdle(Node node) {
    return NodeFacts.base(node) == NodeFacts.Base.IDLE && !NodeFacts.drains(node);
  }

  private static String cpus(Row row) {
    return split(
        row.sum(_ -> true, node -> node.getAllocated().getCpus()),
        row.sum(
            node -> !NodeFacts.drains(node) && NodeFacts.base(node) != NodeFacts.Base.DOWN,
            node -> Math.max(0, node.getCapacity().getCpus() - node.getAllocated().getCpus())),
        row.sum(_ -> true, node -> node.getCapacity().getCpus()));
  }

  private static String split(long allocated, long idle, long all) {
    return allocated + "/" + idle + "/" + Math.max(0, all - allocated - idle) + "/" + all;
  }

  private static SinfoField shared(
      String letter, String name, String heading, Function<Row, Object> value) {
    return new SinfoField(letter, name, heading, Kind.SHARED, value);
  }

  private static SinfoField sum(
      String letter, String name, String heading, Function<Row, Object> value) {
    return new SinfoField(letter, name, heading, Kind.SUM, value);
  }

  /** What is measured is shown from the least to the most. */
  private static SinfoField range(
      String letter, String name, String heading, Function<Node, String> value) {
    return new SinfoField(
        letter,
        name,
        heading,
        Kind.LEAST,
        row -> {
          List<String> values =
              row.nodes().stream()
                  .map(value)
                  .filter(text -> !text.equals("N/A"))
                  .distinct()
                  .sorted(Comparator.comparingDouble(Double::parseDouble))
                  .toList();
          return values.isEmpty()
              ? "N/A"
              : values.size() == 1 ? values.getFirst() : values.getFirst() + "-" + values.getLast();
        });
  }

  private static SinfoField least(
      String letter, String name, String heading, ToLongFunction<Node> amount) {
    return new SinfoField(
        letter,
        name,
        heading,
        Kind.LEAST,
        row -> {
          LongSummaryStatistics range = row.nodes().stream().mapToLong(amount).summaryStatistics();
          return row.nodes().isEmpty()
              ? "0"
              : range.getMin() + (range.getMin() < range.getMax() ? "+" : "");
        });
  }
}
