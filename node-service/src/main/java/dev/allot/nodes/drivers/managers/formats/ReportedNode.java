package dev.allot.nodes.drivers.managers.formats;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A node as one manager or monitor sees it.
 *
 * @param state as it is shown in reasons
 * @param cpus 0 if it comes from a monitor, which gives no jobs to it
 */
public record ReportedNode(
    String name,
    Vote vote,
    String state,
    int cpus,
    long memoryMib,
    List<String> features,
    Map<String, Double> metrics) {
  /** The pseudo-node that has the floating licences. */
  public static final String GLOBAL = "GLOBAL";

  private static final String METRIC = "GMETRIC[";
  private static final int MAX_CPUS = 65_536;

  /** Whether the node should take jobs. */
  public enum Vote {
    UP,
    CLOSED,
    DOWN,
    NONE
  }

  public static ReportedNode of(WikiRecord record) throws ManagerException {
    Vote vote =
        switch (record.state()) {
          case "idle", "running", "busy" -> Vote.UP;
          case "draining", "drained", "flush", "reserved" -> Vote.CLOSED;
          case "down" -> Vote.DOWN;
          case "unknown", "none", "" -> Vote.NONE;
          default ->
              throw record.fault(
                  "STATE", "is no state of a node, such as Idle, Busy, Drained or Down");
        };
    Map<String, Double> metrics = new TreeMap<>();
    record
        .attributes()
        .forEach(
            (name, value) -> {
              if (name.startsWith(METRIC)) {
                measure(metrics, name.substring(METRIC.length(), name.length() - 1), value);
              }
            });
    measure(metrics, "load", record.text("CPULOAD"));
    boolean off = record.text("POWER").equalsIgnoreCase("off");
    return new ReportedNode(
        record.id(),
        off ? Vote.CLOSED : vote,
        off ? "powered off" : record.state(),
        (int) record.number("CPROC", 1, MAX_CPUS),
        record.number("CMEMORY", 0, 1L << 30),
        record.list("FEATURE"),
        metrics);
  }

  /** Only numbers are metrics. */
  static void measure(Map<String, Double> metrics, String name, String value) {
    Double number = Doubles.tryParse(value.strip());
    if (number != null && Double.isFinite(number)) {
      metrics.put(name, number);
    }
  }

  /** A monitor adds its metrics to what the same manager's cluster query says. */
  public ReportedNode withMetricsOf(ReportedNode host) {
    Map<String, Double> all = new TreeMap<>(metrics);
    all.putAll(host.metrics);
    return new ReportedNode(name, vote, state, cpus, memoryMib, features, all);
  }
}
