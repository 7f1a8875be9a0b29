package dev.allot.agent.core;

import static java.lang.System.Logger.Level.WARNING;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.StopReason;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tracks each run on this node, from its first order until it has ended and been dropped. */
final class RunTable {
  private static final System.Logger LOG = System.getLogger(RunTable.class.getName());
  private static final Duration SPOOL_RETRY = Duration.ofSeconds(1);

  private static final class Held {
    final RunId id;
    RunReport report;

    /** Whether a supervisor has been asked for or found, so that a report will come. */
    boolean supervised;

    /** Null until it is told to stop. */
    @Nullable StopReason stopping;

    boolean dropped;

    /** The last put, without its launch. Null until this agent has seen one. */
    @Nullable Run told;

    Held(RunReport report) {
      this.id = report.getId();
      this.report = report;
    }
  }

  private final Map<RunId, Held> held = new LinkedHashMap<>();
  private final Spool spool;
  private final Processes processes;
  private final Timers timers;
  private final Consumer<AttachRequest> upstream;
  private final Consumer<RunId> onEnd;

  RunTable(
      Spool spool,
      Processes processes,
      Timers timers,
      Consumer<AttachRequest> upstream,
      Consumer<RunId> onEnd) {
    this.spool = spool;
    this.processes = processes;
    this.timers = timers;
    this.upstream = upstream;
    this.onEnd = onEnd;
  }

  /** An unclaimed run waits to be put again, since it may have been cancelled in the meantime. */
  void recover() throws IOException {
    for (Spool.Entry entry : spool.recover()) {
      Held run = new Held(entry.report());
      held.put(run.id, run);
      if (entry.claimed() && !run.report.hasEnd()) {
        run.supervised = true;
        processes.watch(run.id);
      }
    }
  }

  List<RunReport> reports() {
    return held.values().stream().map(run -> run.report).toList();
  }

  boolean lives(RunId id) {
    Held run = held.get(id);
    return run != null && !run.report.hasEnd();
  }

  void put(Run wanted) {
    Held known = held.get(wanted.getId());
    Held run =
        known != null ? known : new Held(RunReport.newBuilder().setId(wanted.getId()).build());
    held.put(run.id, run);
    if (run.report.hasEnd()) {
      report(run);
    } else if (wanted.getStop()) {
      stop(run, wanted.getStopReason());
    } else if (run.supervised) {
      applyChanges(run, wanted);
    } else if (!wanted.hasLaunch()) {
      withdraw(run, EndCause.END_CAUSE_NODE_LOST, "The node has no record of starting the job.");
    } else if (run.stopping == null && (known != null || record(run, wanted))) {
      run.supervised = true;
      processes.launch(run.id);
      applyChanges(run, wanted);
    }
  }

  void drop(RunId id) {
    Held run = held.get(id);
    if (run == null) {
      upstream.accept(AttachRequest.newBuilder().setForgotten(id).build());
      return;
    }
    run.dropped = true;
    if (run.report.hasEnd()) {
      forget(run);
    } else {
      stop(run, StopReason.STOP_REASON_NODE_FAILURE);
    }
  }

  void signal(RunSignal signal) {
    Held run = held.get(signal.getId());
    if (run != null && run.supervised && !run.report.hasEnd()) {
      processes.signal(signal);
    }
  }

  void update(RunReport report) {
    Held run = held.get(report.getId());
    if (run == null || run.report.hasEnd() || run.report.equals(report)) {
      return;
    }
    run.report = report;
    report(run);
    if (report.hasEnd()) {
      onEnd.accept(run.id);
      if (run.dropped) {
        forget(run);
      }
    }
  }

  void failLaunch(RunId id, String problem) {
    Held run = held.get(id);
    if (run != null && !run.report.hasEnd()) {
      run.supervised = false;
      withdraw(run, EndCause.END_CAUSE_LAUNCH_FAILED, problem);
    }
  }

  private boolean record(Held run, Run wanted) {
    try {
      spool.record(wanted);
      run.told = wanted.toBuilder().clearLaunch().build();
      return true;
    } catch (IllegalArgumentException e) {
      refuse(run, String.valueOf(e.getMessage()), false);
    } catch (IOException e) {
      refuse(run, "The node cannot write to its spool: " + e + ". Tell an administrator.", true);
    }
    return false;
  }

  /** Ends a run that no supervisor can claim, even if the spool cannot keep that. */
  private void refuse(Held run, String problem, boolean byNode) {
    RunEnd end =
        end(EndCause.END_CAUSE_LAUNCH_FAILED, problem).toBuilder().setByNode(byNode).build();
    try {
      spool.withdraw(run.id, end);
    } catch (IOException e) {
      LOG.log(WARNING, "Cannot keep a failed launch in the spool", e);
    }
    update(run.report.toBuilder().setEnd(end).build());
  }

  private void applyChanges(Held run, Run wanted) {
    if (run.told == null || !limitsOf(run.told).equals(limitsOf(wanted))) {
      processes.limit(wanted);
    }
    if (run.told == null || run.told.getSuspended() != wanted.getSuspended()) {
      processes.suspend(run.id, wanted.getSuspended());
    }
    run.told = wanted.toBuilder().clearLaunch().build();
  }

  private static List<Object> limitsOf(Run run) {
    return List.of(run.hasTimeLimit(), run.getTimeLimit(), run.hasRunLimit(), run.getRunLimit());
  }

  private void stop(Held run, StopReason reason) {
    run.stopping = reason;
    if (run.supervised) {
      processes.stop(run.id, reason);
    } else {
      withdraw(run, EndCause.END_CAUSE_STOPPED, "");
    }
  }

  /** A supervisor that an earlier agent started may claim the run first, and is then adopted. */
  private void withdraw(Held run, EndCause cause, String message) {
    if (run.supervised || run.report.hasEnd()) {
      return;
    }
    RunEnd end =
        end(cause, message).toBuilder()
            .setByNode(cause == EndCause.END_CAUSE_LAUNCH_FAILED)
            .build();
    try {
      if (spool.withdraw(run.id, end)) {
        update(run.report.toBuilder().setEnd(end).build());
        return;
      }
    } catch (IOException e) {
      retry(e, () -> withdraw(run, cause, message));
      return;
    }
    run.supervised = true;
    processes.watch(run.id);
    if (run.stopping != null) {
      processes.stop(run.id, run.stopping);
    }
  }

  private void forget(Held run) {
    try {
      spool.remove(run.id);
    } catch (IOException e) {
      retry(e, () -> drop(run.id));
      return;
    }
    held.remove(run.id);
    upstream.accept(AttachRequest.newBuilder().setForgotten(run.id).build());
  }

  private void retry(IOException problem, Runnable step) {
    LOG.log(WARNING, () -> "Cannot write to the spool, and will try again: " + problem);
    timers.after(SPOOL_RETRY, step);
  }

  private void report(Held run) {
    upstream.accept(AttachRequest.newBuilder().setReport(run.report).build());
  }

  private RunEnd end(EndCause cause, String message) {
    return RunEnd.newBuilder()
        .setTime(ProtoTimes.timestamp(timers.now()))
        .setCause(cause)
        .setMessage(message)
        .build();
  }
}
