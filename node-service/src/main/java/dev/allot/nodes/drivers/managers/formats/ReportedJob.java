package dev.allot.nodes.drivers.managers.formats;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A job as its manager lists it. Times are seconds since 1970, and 0 when not given.
 *
 * @param hosts how many tasks it has on each node
 * @param limitSeconds 0 for none
 * @param memoryMib for each task
 * @param record for the attributes that are text
 */
public record ReportedJob(
    String id,
    String owner,
    Phase phase,
    int tasks,
    int nodes,
    int tasksPerNode,
    long limitSeconds,
    long memoryMib,
    Map<String, Integer> hosts,
    long queued,
    long notBefore,
    long started,
    long ended,
    int exitCode,
    WikiRecord record) {
  /** Moab's way to say that there is no limit. */
  public static final long ENDLESS = 8_639_999;

  private static final long MAX_TASKS = 10_000_000;

  /** The year 9999. */
  private static final long LAST_SECOND = 253_402_300_799L;

  /** What its state means for scheduling. */
  public enum Phase {
    WAITING,
    HELD,
    UNSETTLED,
    RUNNING,
    COMPLETED,
    REMOVED,
    VACATED
  }

  public static ReportedJob of(WikiRecord record) throws ManagerException {
    Phase phase =
        switch (record.state()) {
          case "idle" -> Phase.WAITING;
          case "hold", "deferred", "blocked", "staging", "notqueued" -> Phase.HELD;
          case "starting", "unknown" -> Phase.UNSETTLED;
          case "running", "suspended" -> Phase.RUNNING;
          case "completed" -> Phase.COMPLETED;
          case "removed", "cancelled" -> Phase.REMOVED;
          case "vacated" -> Phase.VACATED;
          default ->
              throw record.fault(
                  "STATE", "is no state of a job, such as Idle, Running or Completed");
        };
    Map<String, Integer> hosts = new LinkedHashMap<>();
    record.list("TASKLIST").forEach(host -> hosts.merge(host, 1, Integer::sum));
    long limit = record.number("WCLIMIT", 0, Long.MAX_VALUE);
    String exit = record.text("EXITCODE");
    if (!exit.matches("(-?\\d{1,9})?")) {
      throw record.fault("EXITCODE", "is no whole number");
    }
    return new ReportedJob(
        record.id(),
        record.text("UNAME"),
        phase,
        (int) record.number("TASKS", 0, MAX_TASKS),
        (int) record.number("NODES", 0, MAX_TASKS),
        (int) record.number("TASKPERNODE", 0, MAX_TASKS),
        limit >= ENDLESS ? 0 : limit,
        record.number("RMEM", 0, 1L << 30),
        hosts,
        record.number("QUEUETIME", 0, LAST_SECOND),
        record.number("STARTDATE", 0, LAST_SECOND),
        record.number("STARTTIME", 0, LAST_SECOND),
        record.number("COMPLETETIME", 0, LAST_SECOND),
        exit.isEmpty() ? 0 : Integer.parseInt(exit),
        record);
  }

  public String name() {
    return record.text("NAME");
  }

  public boolean isQueued() {
    return phase == Phase.WAITING || phase == Phase.HELD;
  }

  public boolean hasStarted() {
    return phase == Phase.RUNNING || phase == Phase.COMPLETED || phase == Phase.VACATED;
  }

  public boolean isOver() {
    return phase == Phase.COMPLETED || phase == Phase.REMOVED || phase == Phase.VACATED;
  }
}
