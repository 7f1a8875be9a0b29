package dev.allot.nodes.core;

import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.Drain;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Driver;
import dev.allot.nodes.spi.Machine;
import dev.allot.slurm.Printable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drains nodes that are faulty, with the cause, and reboots those that are waiting for a reboot.
 */
record NodeCare(Inventory inventory, LeaderClock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(NodeCare.class);

  /** No user can have these names. */
  private static final String BY_FAULT = "(fault)";

  private static final String BY_HEALTH_CHECK = "(health check)";
  private static final int FAILED_LAUNCHES = 3;
  private static final int MAX_REASON_CHARACTERS = 1024;

  /** What a kernel keeps for itself differs a little from boot to boot. */
  private static final double LEAST_MEMORY_KEPT = 0.98;

  /** Lets a job arrive that the scheduler placed before it heard of the drain. */
  private static final long IDLE_BEFORE_REBOOT_MILLIS = 5_000;

  /** What to store of a node that attaches as this machine. */
  StoredNode returned(StoredNode before, Machine found) {
    Machine known = before.machine();
    Drain drain = before.drain();
    if (drain != null && drain.getReboot() && !known.boot().equals(found.boot())) {
      drain = null;
    }
    boolean watched = found.backend().has(Backend.Trait.FIXED_HARDWARE);
    // Keeping more for the system is no loss of memory.
    if (watched
        && found.memoryMib() < known.memoryMib() * LEAST_MEMORY_KEPT
        && wholeMib(found) < wholeMib(known) * LEAST_MEMORY_KEPT) {
      drain = with(drain, shrunk("MiB of memory", found.memoryMib(), known.memoryMib()));
    }
    if (watched && found.gpuTypes().size() < known.gpuTypes().size()) {
      drain = with(drain, shrunk("GPUs", found.gpuTypes().size(), known.gpuTypes().size()));
    }
    return before.attached(found).judged(drain, SilenceVerdict.NONE);
  }

  /** The health check lifts its own drain, and leaves any other alone. */
  void checked(NodeEntry node, String problem) {
    Drain drain = node.stored.drain();
    if (drain == null ? problem.isEmpty() : !drain.getUser().equals(BY_HEALTH_CHECK)) {
      return;
    }
    if (problem.isEmpty()) {
      store(node, null);
    } else if (drain == null || !drain.getReason().equals(line(problem))) {
      store(node, drain(problem, BY_HEALTH_CHECK));
    }
  }

  /** Call it before the node's list of present runs has the report. */
  void reported(NodeEntry node, RunReport report, @Nullable TrackedRun run) {
    RunReport before = node.present.getOrDefault(report.getId(), RunReport.getDefaultInstance());
    if (before.hasEnd()) {
      return;
    }
    RunEnd end = report.getEnd();
    if (report.hasStart() && !before.hasStart()) {
      node.failedLaunches.clear();
    } else if (end.getCause() == EndCause.END_CAUSE_LAUNCH_FAILED
        && !end.getByJob()
        && run != null) {
      countFailure(node, end, run);
    }
    if (!end.getNodeFault().isEmpty()) {
      fault(node, end.getNodeFault());
    }
  }

  /** The drain stays until an administrator lifts it. */
  void fault(NodeEntry node, String cause) {
    store(node, with(node.stored.drain(), cause));
  }

  void rebootIfDue(NodeEntry node) {
    Drain drain = node.stored.drain();
    Driver driver = node.driver;
    if (drain == null || !drain.getReboot() || driver == null || !node.runs.isEmpty()) {
      node.rebootAt = NodeEntry.NOT_WAITING;
    } else if (node.rebootAt == NodeEntry.NOT_WAITING) {
      node.rebootAt = clock.served() + IDLE_BEFORE_REBOOT_MILLIS;
    } else if (clock.served() >= node.rebootAt) {
      node.rebootAt = Long.MAX_VALUE;
      driver.reboot(node.name, node.stored.machine().boot());
    }
  }

  /** An owner's failures count once, or any user could drain nodes with a wrong output path. */
  private void countFailure(NodeEntry node, RunEnd end, TrackedRun run) {
    node.failedLaunches.add(end.getByNode() ? "run " + run.id : run.owner);
    if (node.failedLaunches.size() >= FAILED_LAUNCHES) {
      node.failedLaunches.clear();
      fault(
          node,
          end.getByNode()
              ? "Launches keep failing. " + end.getMessage()
              : "Launches of several users failed in a row; the last was job %d."
                  .formatted(run.id.getJob()));
    }
  }

  private Drain with(@Nullable Drain drain, String cause) {
    if (drain == null || drain.getUser().equals(BY_HEALTH_CHECK)) {
      return drain(cause, BY_FAULT);
    }
    return drain.getReason().contains(line(cause))
        ? drain.toBuilder().clearReboot().build()
        : drain.toBuilder()
            .clearReboot()
            .setReason(line(drain.getReason() + " | " + cause))
            .build();
  }

  private Drain drain(String cause, String by) {
    return Drain.newBuilder()
        .setReason(line(cause))
        .setUser(by)
        .setTime(LeaderClock.timestamp(clock.now()))
        .build();
  }

  private void store(NodeEntry node, @Nullable Drain drain) {
    inventory.update(node, node.stored.judged(drain, node.stored.verdict()));
    if (drain != null) {
      LOG.warn("{} is drained: {}", node.name, drain.getReason());
    }
  }

  private static long wholeMib(Machine machine) {
    return machine.memoryMib() + machine.memorySystem().getReservedMib();
  }

  private static String shrunk(String what, long now, long before) {
    return String.format(Locale.ROOT, "It came back with %,d %s, and had %,d.", now, what, before);
  }

  private static String line(String text) {
    return Printable.line(text.substring(0, Math.min(text.length(), MAX_REASON_CHARACTERS)));
  }
}
