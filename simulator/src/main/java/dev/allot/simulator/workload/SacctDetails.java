package dev.allot.simulator.workload;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.ResourceMessages;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.imports.SacctColumns;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a job's partition, QOS, nodes, memory, GPUs and licences from a row of an export. */
final class SacctDetails {
  private static final Pattern AMOUNT =
      Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d{1,6})?)([KMGTP?]?)([cn]?)");

  /** How Slurm gave the GPUs of each node before 20.11. */
  private static final Pattern GRES =
      Pattern.compile("(?:^|[,:])gpu(?::([A-Za-z][\\w.-]{0,127}))?(?::(\\d{1,4}))?(?:,|$)");

  private static final Splitter COMMAS = Splitter.on(',').omitEmptyStrings().trimResults();
  private static final String GPU = "gres/gpu";
  private static final String LICENCE = "license/";

  private final Map<String, String> row;
  private final Map<String, String> held;
  private final Map<String, String> asked;

  private SacctDetails(Map<String, String> row) {
    this.row = row;
    this.held = resources(cell("alloctres"));
    this.asked = resources(cell("reqtres"));
  }

  static JobDetails of(Map<String, String> row, long cpus) {
    if (row.containsValue(SacctColumns.IN_DOUBT)) {
      return JobDetails.inDoubt("a delimiter in a text field leaves the columns in doubt");
    }
    try {
      return new SacctDetails(row).details(Math.max(1, cpus));
    } catch (SyntaxException _) {
      return JobDetails.inDoubt("an amount of nodes, memory or GPUs is not as sacct writes it");
    }
  }

  private JobDetails details(long cpus) {
    int nodes =
        (int) Math.min(cpus, count(first(cell("allocnodes"), cell("nnodes"), resource("node"))));
    return new JobDetails(
        Printable.line(cell("user")),
        COMMAS.splitToList(Printable.line(cell("partition"))),
        Printable.line(cell("qos")).toLowerCase(Locale.ROOT),
        cell("reservation"),
        nodes,
        memory(cpus, nodes),
        gpus(nodes),
        licences(),
        first(cell("timelimit"), cell("timelimitraw")).equalsIgnoreCase("Partition_Limit"),
        "");
  }

  /** A total is divided among the CPUs, unless it looks like the same amount on each node. */
  private Request.Memory memory(long cpus, int nodes) {
    String total = resource("mem");
    String text = first(total, cell("reqmem"));
    long mib = text.isEmpty() ? 0 : (long) amount(text, "KMGTP", 1);
    if (mib == 0) {
      return Request.Memory.UNSTATED;
    }
    if (text.endsWith("c") || text.endsWith("n")) {
      return new Request.Memory(
          text.endsWith("c") ? Request.Memory.Per.CPU : Request.Memory.Per.NODE, mib);
    }
    boolean byNode = nodes == 1 || (nodes > 1 && (cell("reqmem").endsWith("n") || mib % cpus != 0));
    return byNode
        ? new Request.Memory(Request.Memory.Per.NODE, Math.max(1, mib / nodes))
        : new Request.Memory(Request.Memory.Per.CPU, Math.max(1, mib / cpus));
  }

  /** A job that asked for any type may get any, whichever it had in the log. */
  private Request.Gpus gpus(int nodes) {
    int count = gpuCount(held) > 0 ? gpuCount(held) : gpuCount(asked);
    if (count == 0) {
      Matcher gres = GRES.matcher(cell("reqgres"));
      return gres.find()
          ? new Request.Gpus(
              Request.Gpus.Scope.NODE,
              gres.group(2) == null ? 1 : Integer.parseInt(gres.group(2)),
              Objects.requireNonNullElse(gres.group(1), ""))
          : Request.Gpus.NONE;
    }
    List<String> types = List.copyOf(named(gpuCount(asked) > 0 ? asked : held, GPU + ":").keySet());
    String type = types.size() == 1 ? Printable.line(types.getFirst()) : "";
    return nodes > 0 && count % nodes == 0
        ? new Request.Gpus(Request.Gpus.Scope.NODE, count / nodes, type)
        : new Request.Gpus(Request.Gpus.Scope.JOB, count, type);
  }

  private static int gpuCount(Map<String, String> resources) {
    return resources.containsKey(GPU)
        ? count(resources.getOrDefault(GPU, ""))
        : Ints.saturatedCast(
            named(resources, GPU + ":").values().stream().mapToLong(Long::longValue).sum());
  }

  private Resources licences() {
    return ResourceMessages.resources(named(held.isEmpty() ? asked : held, LICENCE));
  }

  private static Map<String, Long> named(Map<String, String> resources, String prefix) {
    Map<String, Long> counts = new TreeMap<>();
    resources.forEach(
        (name, amount) -> {
          if (name.startsWith(prefix)) {
            counts.put(name.substring(prefix.length()), (long) count(amount));
          }
        });
    return counts;
  }

  private static int count(String text) {
    return text.isEmpty() ? 0 : Ints.saturatedCast(Math.round(amount(text, " KM", 0)));
  }

  /** Each unit is 1,024 of the one before, and the result is in the unit at the given place. */
  private static double amount(String text, String units, int base) {
    Matcher amount = AMOUNT.matcher(text);
    if (!amount.matches()) {
      throw new SyntaxException(text);
    }
    String unit = amount.group(2).replace("?", "").toUpperCase(Locale.ROOT);
    int place = unit.isEmpty() ? base : units.indexOf(unit);
    double value = Double.parseDouble(amount.group(1)) * Math.pow(1024, place - base);
    if (place < 0 || value > Integer.MAX_VALUE * 512.0) {
      throw new SyntaxException(text);
    }
    return value;
  }

  /** What it held or, failing that, asked for. */
  private String resource(String name) {
    return held.getOrDefault(name, asked.getOrDefault(name, ""));
  }

  private static Map<String, String> resources(String list) {
    Map<String, String> amounts = new HashMap<>();
    for (String pair : COMMAS.split(list)) {
      int sign = pair.lastIndexOf('=');
      if (sign > 0) {
        amounts.put(pair.substring(0, sign), pair.substring(sign + 1));
      }
    }
    return amounts;
  }

  private String cell(String name) {
    return row.getOrDefault(name, "");
  }

  private static String first(String... values) {
    return Stream.of(values).filter(value -> !value.isEmpty()).findFirst().orElse("");
  }
}
