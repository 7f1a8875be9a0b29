package dev.allot.nodes.core;

import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.LicenceReport;
import dev.allot.api.internal.v1.NodeStatus;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.api.internal.v1.Synced;
import dev.allot.api.v1.Capability;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Topology;
import dev.allot.nodes.spi.Driver;
import dev.allot.nodes.spi.OrderEpoch;
import dev.allot.nodes.spi.streams.StreamSender;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares the runs that the scheduler wants with those that each node reports, and sends the
 * orders that remove the difference. Until a scheduler has listed all its runs, it orders nothing
 * and gives nothing up.
 */
final class Reconciler {
  private final Map<RunId, TrackedRun> runs = new LinkedHashMap<>();
  private final Inventory inventory;
  private final NodeCare care;
  private final LeaderClock clock;
  private final Duration completingTimeout;
  private @Nullable StreamSender<ControlResponse> scheduler;
  private OrderEpoch epoch = new OrderEpoch(0, 0);
  private boolean everSynced;
  private LicenceReport licences = LicenceReport.getDefaultInstance();

  Reconciler(Inventory inventory, NodeCare care, LeaderClock clock, Duration completingTimeout) {
    this.care = care;
    this.completingTimeout = completingTimeout;
    this.inventory = inventory;
    this.clock = clock;
  }

  boolean isSynced() {
    return scheduler != null;
  }

  boolean wasEverSynced() {
    return everSynced;
  }

  void sync(StreamSender<ControlResponse> link, OrderEpoch given, Map<RunId, Run> wanted) {
    List.copyOf(runs.values()).stream()
        .filter(run -> !wanted.containsKey(run.id))
        .forEach(this::untrack);
    wanted.values().forEach(this::track);
    scheduler = link;
    epoch = given;
    everSynced = true;
    for (NodeEntry node : inventory.all()) {
      node.announced = null;
      announce(node);
    }
    if (inventory.topology().getKindCase() != Topology.KindCase.KIND_NOT_SET) {
      tellTopology();
    }
    if (licences.getFeaturesCount() > 0) {
      tellLicences(licences);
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
      run.shares.keySet().forEach(this::repair);
    }
  }

  void signal(RunSignal signal) {
    TrackedRun run = runs.get(signal.getId());
    if (run == null) {
      return;
    }
    for (NodeEntry node :
        signal.getScriptOnly() || signal.hasToStep() ? List.of(run.head) : run.shares.keySet()) {
      Driver driver = node.driver;
      if (driver != null
          && node.backend()
              .can(
                  signal.hasToStep()
                      ? Capability.CAPABILITY_STEPS
                      : signal.getNotice().isEmpty()
                          ? Capability.CAPABILITY_SIGNALS
                          : Capability.CAPABILITY_NOTICES)) {
        driver.signal(node.name, signal, epoch);
      }
    }
  }

  /** Takes a node's word only for the runs that belong on it. */
  void learn(NodeEntry node, RunReport report) {
    TrackedRun run = node.runs.get(report.getId());
    care.reported(node, report, run);
    node.present.put(report.getId(), report);
    announce(node);
    if (run != null && run.learn(node, report)) {
      report(run);
    }
  }

  /** Gives up the runs that do not stop, and reboots the nodes that are ready for it. */
  void keepDeadlines() {
    if (!isSynced()) {
      return;
    }
    for (TrackedRun run : runs.values()) {
      if (run.stoppingMillis(clock.served()) >= completingTimeout.toMillis()) {
        run.shares.keySet().stream()
            .filter(node -> !run.isOverOn(node))
            .toList()
            .forEach(node -> abandon(run, node));
      }
    }
    inventory.all().forEach(care::rebootIfDue);
  }

  private void abandon(TrackedRun run, NodeEntry node) {
    String cause =
        "Job %d did not end on %s within %d s of being stopped."
            .formatted(run.id.getJob(), node.name, completingTimeout.toSeconds());
    care.fault(node, cause);
    announce(node);
    RunEnd.Builder end =
        RunEnd.newBuilder()
            .setTime(LeaderClock.timestamp(node.lastSeen == null ? clock.began() : node.lastSeen))
            .setCause(EndCause.END_CAUSE_NODE_LOST)
            .setMessage(cause);
    if (run.giveUp(node, end.build())) {
      report(run);
    }
    repair(node);
  }

  Optional<StepPort> portOf(long job, String user) {
    return runs.values().stream()
        .filter(run -> run.id.getJob() == job)
        .flatMap(run -> run.portFor(user).stream())
        .findFirst();
  }

  void tellTopology() {
    tell(ControlResponse.newBuilder().setTopology(inventory.topology()));
  }

  void tellLicences(LicenceReport report) {
    licences = report;
    tell(ControlResponse.newBuilder().setLicences(report));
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
        if (!node.runs.containsKey(id) && node.dropped.add(id)) {
          driver.drop(node.name, id, epoch);
        }
      }
    }
    for (TrackedRun run : node.runs.values()) {
      if (node.stored.verdict() != SilenceVerdict.NONE
          || (node.stored.isSetDown() && driver == null)) {
        giveUp(run, node);
      } else if (node.stored.isSetDown()) {
        run.halt("The job was ended because its node " + node.name + " was set down.");
      }
      if (run.settle()) {
        report(run);
      }
      deliver(run, node);
      run.leader().map(runs::get).ifPresent(leader -> deliver(leader, leader.head));
      if (run.takeChange()) {
        run.shares.keySet().forEach(each -> deliver(run, each));
      }
    }
  }

  /**
   * A run that was given up is left alone until the scheduler drops it. Were it forgotten sooner, a
   * scheduler that never heard of its end could have it started again.
   */
  private void deliver(TrackedRun run, NodeEntry node) {
    Driver driver = node.driver;
    if (driver == null || run.delivered.contains(node) || !run.isDueOn(node)) {
      return;
    }
    Run order = run.order(node);
    boolean launches = order.hasLaunch() && !order.getStop();
    if (launches && node.isCleaning()) {
      return;
    }
    // The script of a heterogeneous job starts only once all its other components hold their nodes.
    if (launches && node.equals(run.head) && !run.followers().isEmpty()) {
      List<StepPort> ports =
          run.followers().stream()
              .map(runs::get)
              .filter(Objects::nonNull)
              .map(TrackedRun::headPort)
              .filter(port -> !port.getAddress().isEmpty())
              .toList();
      if (ports.size() < run.followers().size()) {
        return;
      }
      order = order.toBuilder().addAllComponentPorts(ports).build();
    }
    run.delivered.add(node);
    node.present.putIfAbsent(run.id, RunReport.newBuilder().setId(run.id).build());
    driver.put(node.name, order, epoch);
  }

  private void giveUp(TrackedRun run, NodeEntry down) {
    boolean fenced = down.stored.verdict() == SilenceVerdict.FENCED;
    RunEnd.Builder end =
        RunEnd.newBuilder()
            .setTime(LeaderClock.timestamp(down.lastSeen == null ? clock.began() : down.lastSeen))
            .setCause(fenced ? EndCause.END_CAUSE_NODE_DIED : EndCause.END_CAUSE_NODE_LOST);
    if (down.gone) {
      end.setMessage("The node " + down.name + " was deleted.");
    } else if (down.spoolLost) {
      end.setMessage("The node " + down.name + " lost its spool, and with it the job's result.");
    } else if (!run.head.equals(down)) {
      end.setMessage("The job was ended because its node " + down.name + " went down.");
    } else if (fenced) {
      end.setMessage("The node " + down.name + " was declared dead.");
    } else {
      end.setMessage("The node " + down.name + " stopped answering, so the job was given up.");
    }
    if (run.giveUp(down, end.build())) {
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
    for (NodeEntry node : run.shares.keySet()) {
      RunReport known = node.present.get(run.id);
      if (known != null && run.learn(node, known)) {
        report(run);
      }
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
