package dev.allot.nodes.core;

import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.NodeStatus;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.Synced;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Topology;
import dev.allot.nodes.drivers.Driver;
import dev.allot.nodes.drivers.Mandate;
import dev.allot.nodes.streams.Link;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds the runs that should exist, and repairs each node's difference from them. While no
 * scheduler has given the full picture it orders nothing and gives nothing up.
 */
final class Reconciler {
  private final Map<RunId, TrackedRun> runs = new LinkedHashMap<>();
  private final Inventory inventory;
  private final ServedClock clock;
  private @Nullable Link<ControlResponse> scheduler;
  private Mandate mandate = new Mandate(0, 0);
  private boolean everSynced;

  Reconciler(Inventory inventory, ServedClock clock) {
    this.inventory = inventory;
    this.clock = clock;
  }

  boolean isSynced() {
    return scheduler != null;
  }

  boolean wasEverSynced() {
    return everSynced;
  }

  void sync(Link<ControlResponse> link, Mandate given, Map<RunId, Run> wanted) {
    List.copyOf(runs.values()).stream()
        .filter(run -> !wanted.containsKey(run.id))
        .forEach(this::untrack);
    wanted.values().forEach(this::track);
    scheduler = link;
    mandate = given;
    everSynced = true;
    for (NodeEntry node : inventory.all()) {
      node.announced = null;
      announce(node);
    }
    if (inventory.topology().getKindCase() != Topology.KindCase.KIND_NOT_SET) {
      tellTopology();
    }
    tell(ControlResponse.newBuilder().setSynced(Synced.getDefaultInstance()));
    runs.values().stream().filter(TrackedRun::hasNews).forEach(this::report);
    inventory.all().forEach(this::repair);
  }

  void unsync() {
    scheduler = null;
  }

  void put(Run wanted) {
    TrackedRun run = track(wanted);
    if (run.hasEnded()) {
      report(run);
    }
    run.shares.keySet().forEach(this::repair);
  }

  void drop(RunId id) {
    TrackedRun run = runs.get(id);
    if (run != null) {
      untrack(run);
      repair(run.head);
    }
  }

  void signal(RunSignal signal) {
    TrackedRun run = runs.get(signal.getId());
    Driver driver = run == null ? null : run.head.driver;
    if (run != null
        && driver != null
        && driver.capabilities().contains(Driver.Capability.SIGNALS)) {
      driver.signal(run.head.name, signal, mandate);
    }
  }

  /** Takes a node's word only for the scripts that belong on it. */
  void learn(NodeEntry node, RunReport report) {
    node.present.put(report.getId(), report);
    TrackedRun run = node.scriptOf(report.getId());
    if (run != null && run.learn(report)) {
      report(run);
    }
  }

  void tellTopology() {
    tell(ControlResponse.newBuilder().setTopology(inventory.topology()));
  }

  void removed(NodeEntry node) {
    tell(ControlResponse.newBuilder().setNodeRemoved(node.name));
  }

  void repair(NodeEntry node) {
    if (!isSynced()) {
      return;
    }
    // First, so that the scheduler never frees a share of a node that it thinks is usable.
    announce(node);
    Driver driver = node.driver;
    if (driver != null) {
      for (RunId id : node.present.keySet()) {
        if (node.scriptOf(id) == null && node.dropped.add(id)) {
          driver.drop(node.name, id, mandate);
        }
      }
    }
    for (TrackedRun run : node.runs.values()) {
      if (node.stored.verdict() != Verdict.NONE) {
        giveUp(run, node);
      }
      deliver(run);
    }
  }

  /**
   * A run that was given up is left alone until the scheduler drops it. Were it forgotten sooner, a
   * scheduler that never heard of its end could have it started again.
   */
  private void deliver(TrackedRun run) {
    NodeEntry node = run.head;
    Driver driver = node.driver;
    if (driver == null || run.delivered || run.hasEnded()) {
      return;
    }
    Run order = run.order();
    if (order.hasLaunch() && !order.getStop() && node.isCleaning()) {
      return;
    }
    run.delivered = true;
    node.present.putIfAbsent(run.id, RunReport.newBuilder().setId(run.id).build());
    driver.put(node.name, order, mandate);
  }

  private void giveUp(TrackedRun run, NodeEntry down) {
    if (!run.head.equals(down)) {
      // The script lives elsewhere, and is known dead only when its own node says so.
      run.loseNode(down.name);
      return;
    }
    boolean fenced = down.stored.verdict() == Verdict.FENCED;
    RunEnd.Builder end =
        RunEnd.newBuilder()
            .setTime(ServedClock.timestamp(down.lastSeen == null ? clock.began() : down.lastSeen))
            .setCause(fenced ? EndCause.END_CAUSE_NODE_DIED : EndCause.END_CAUSE_NODE_LOST)
            .setMessage(
                fenced
                    ? "The node " + down.name + " was declared dead."
                    : "The node " + down.name + " stopped answering, so the job was given up.");
    if (run.learn(RunReport.newBuilder().setEnd(end).build())) {
      report(run);
    }
  }

  private TrackedRun track(Run wanted) {
    TrackedRun run = runs.get(wanted.getId());
    if (run == null) {
      Map<NodeEntry, Quantities> shares = new LinkedHashMap<>();
      for (NodeShare share : wanted.getSharesList()) {
        shares.put(inventory.named(share.getNode()), share.getResources());
      }
      run = new TrackedRun(wanted, shares);
      runs.put(run.id, run);
      for (NodeEntry node : shares.keySet()) {
        node.runs.put(run.id, run);
      }
    }
    run.want(wanted);
    RunReport known = run.head.present.get(run.id);
    if (known != null && run.learn(known)) {
      report(run);
    }
    return run;
  }

  private void untrack(TrackedRun run) {
    runs.remove(run.id);
    for (NodeEntry node : run.shares.keySet()) {
      node.runs.remove(run.id);
      inventory.forgetIfUnused(node);
    }
  }

  private void announce(NodeEntry node) {
    NodeStatus status = NodeViews.status(node);
    if (node.listed && !status.equals(node.announced)) {
      node.announced = status;
      tell(ControlResponse.newBuilder().setNode(status));
    }
  }

  private void report(TrackedRun run) {
    tell(ControlResponse.newBuilder().setReport(run.report()));
  }

  private void tell(ControlResponse.Builder event) {
    if (scheduler != null) {
      scheduler.send(event.build());
    }
  }
}
