package dev.allot.nodes.core;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.protobuf.Duration;
import com.google.protobuf.util.Durations;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.api.internal.v1.StopReason;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.NodeActivity;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.nodes.spi.Backend;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run, from the scheduler's first order for it until the scheduler drops it. The run's other
 * nodes get it first, and the node that runs the script gets it only when they all have it. If it
 * ends on any node, it is ended on all.
 */
final class TrackedRun {
  private static final int MAX_ACTIVITY_BYTES = 3 << 20;
  private static final int MAX_ACTIVE_NODES = 1024;

  final RunId id;

  /** Empty if it had started before this leader heard of it. */
  final String owner;

  /** The node that runs the script. */
  final NodeEntry head;

  /** What it holds of each of its nodes. */
  final Map<NodeEntry, Quantities> shares;

  /** The nodes that have been sent their present {@link #order}. */
  final Set<NodeEntry> delivered = new HashSet<>();

  private final Map<NodeEntry, StepPort> otherPorts = new HashMap<>();
  private final Map<NodeEntry, RunEnd> ends = new LinkedHashMap<>();
  private final Map<String, NodeShare> sharesByNode;
  private @Nullable String nodeList;
  private Run wanted;
  private RunReport report;
  private boolean changed;
  private long stoppingSince = -1;
  private StepPort headPort = StepPort.getDefaultInstance();

  /** Why another node, or an operator, ended it before the script did. */
  private @Nullable RunEnd failure;

  TrackedRun(Run wanted, Map<NodeEntry, Quantities> shares) {
    this.id = wanted.getId();
    this.owner = wanted.getLaunch().getJob().getOwner();
    this.head = shares.keySet().iterator().next();
    this.shares = shares;
    this.sharesByNode =
        shares.size() == 1
            ? Map.of()
            : Maps.uniqueIndex(wanted.getSharesList(), NodeShare::getNode);
    this.wanted = wanted;
    this.report = RunReport.newBuilder().setId(id).build();
  }

  void want(Run run) {
    wanted = report.hasStart() ? run.toBuilder().clearLaunch().build() : run;
    delivered.clear();
  }

  /** Whether a node's order may have changed since this was last asked. */
  boolean takeChange() {
    boolean before = changed;
    changed = false;
    return before;
  }

  /** Whether the node should be sent its order now. */
  boolean isDueOn(NodeEntry node) {
    return !isOverOn(node)
        && (!node.equals(head) || !wanted.hasLaunch() || stops() || isHeldByAll());
  }

  /** For how long it has been ending, counted from when this was first asked while it was. */
  long stoppingMillis(long servedMillis) {
    if (!stops() || hasEnded()) {
      return 0;
    }
    stoppingSince = stoppingSince < 0 ? servedMillis : stoppingSince;
    return servedMillis - stoppingSince;
  }

  /** The other nodes need the time limit only to warn their tasks of it. */
  Run order(NodeEntry node) {
    Run.Builder order = wanted.toBuilder().setStop(stops());
    if (stops() && !wanted.getStop()) {
      boolean timedOut = failure != null && failure.getCause() == EndCause.END_CAUSE_TIME_LIMIT;
      order.setStopReason(
          timedOut ? StopReason.STOP_REASON_TIME_LIMIT : StopReason.STOP_REASON_NODE_FAILURE);
    }
    if (!node.equals(head)) {
      order.setHolds(true);
      if (order.hasLaunch()) {
        Launch.Builder launch = wanted.getLaunch().toBuilder().clearScript().clearInvocation();
        launch.getInvocationBuilder().setWarning(wanted.getLaunch().getInvocation().getWarning());
        order.setLaunch(launch);
      }
      if (node.backend().has(Backend.Trait.NEEDS_OWN_ALLOCATION_ONLY)) {
        keepOwnShare(order, node);
      }
    } else if (order.hasLaunch() && isHeldByAll()) {
      shares.keySet().stream().skip(1).map(otherPorts::get).forEach(order::addOtherPorts);
    }
    return order.build();
  }

  private void keepOwnShare(Run.Builder order, NodeEntry node) {
    NodeShare own = requireNonNull(sharesByNode.get(node.name));
    order.clearShares().addShares(own);
    if (order.hasLaunch()) {
      if (nodeList == null) {
        nodeList = HostList.compress(shares.keySet().stream().map(each -> each.name).toList());
      }
      Launch launch = order.getLaunch();
      order.setLaunch(
          launch.toBuilder()
              .setJob(launch.getJob().toBuilder().clearAllocation().addAllocation(own))
              .setNodeList(nodeList)
              .setNodeCount(shares.size()));
    }
  }

  RunReport report() {
    return report;
  }

  /** Its first node's port, while the script runs and if the credential names this user. */
  Optional<StepPort> portFor(String user) {
    String prefix = id.getJob() + "." + id.getAttempt() + "/" + user + "/";
    return Optional.of(headPort)
        .filter(port -> !stops() && port.getCredential().startsWith(prefix));
  }

  /** Its first node's port, or the empty one until it has started there. */
  StepPort headPort() {
    return headPort;
  }

  /** The run of the leader, if its job is a later component of a heterogeneous one. */
  Optional<RunId> leader() {
    int offset = wanted.getComponent().getOffset();
    return offset == 0
        ? Optional.empty()
        : Optional.of(id.toBuilder().setJob(id.getJob() - offset).build());
  }

  /** The runs of the other components, if its job leads a heterogeneous one. */
  List<RunId> followers() {
    return wanted.getComponent().getOffset() > 0
        ? List.of()
        : IntStream.range(1, wanted.getComponent().getCount())
            .mapToObj(offset -> id.toBuilder().setJob(id.getJob() + offset).build())
            .toList();
  }

  /** Whether its CPUs are free for another run. */
  boolean isSuspended() {
    return wanted.getSuspended();
  }

  boolean hasEnded() {
    return report.hasEnd();
  }

  /** Whether it has ended or been given up on this node. */
  boolean isOverOn(NodeEntry node) {
    return hasEnded() || ends.containsKey(node);
  }

  boolean hasNews() {
    return report.hasStart() || report.hasEnd();
  }

  /** Takes in a node's report, and says whether there is news for the scheduler. */
  boolean learn(NodeEntry node, RunReport news) {
    if (isOverOn(node)) {
      return false;
    }
    boolean started = news.hasStart() && node.equals(head) && !report.hasStart();
    if (started) {
      headPort = news.getStart().getPort();
      report = report.toBuilder().setStart(news.getStart().toBuilder().clearPort()).build();
      wanted = wanted.toBuilder().clearLaunch().build();
    } else if (news.hasStart() && !node.equals(head)) {
      otherPorts.put(node, news.getStart().getPort());
      changed |= isHeldByAll();
    }
    if (news.hasEnd()) {
      end(node, news.getEnd(), node.equals(head) ? news.getEnd() : blamed(node, news.getEnd()));
    }
    return settle() || started;
  }

  /** Has it stopped on all its nodes, after which it counts as having lost one of them. */
  void halt(String message) {
    if (!stops()) {
      failure =
          RunEnd.newBuilder().setCause(EndCause.END_CAUSE_NODE_DIED).setMessage(message).build();
      delivered.clear();
      changed = true;
    }
  }

  /** Ends it on a node that is down, and says whether there is news for the scheduler. */
  boolean giveUp(NodeEntry node, RunEnd end) {
    if (!isOverOn(node)) {
      end(node, end, end);
    }
    return settle();
  }

  /**
   * Ends the run once the script has ended and no node that answers still has it, and says whether
   * that is news. A silent node is cleaned when it returns, and is waited for only before the run
   * is called dead, which may start the job again.
   */
  boolean settle() {
    RunEnd scriptEnd = ends.get(head);
    if (hasEnded()
        || scriptEnd == null
        || shares.keySet().stream().anyMatch(node -> node.driver != null && !isOverOn(node))) {
      return false;
    }
    RunEnd.Builder end =
        explained(scriptEnd).toBuilder()
            .clearSteps()
            .addAllSteps(scriptEnd.getStepsList())
            .clearActivity()
            .addAllActivity(activity());
    if (end.getCause() == EndCause.END_CAUSE_NODE_DIED) {
      if (ends.size() < shares.size()) {
        return false;
      }
      if (ends.values().stream().anyMatch(one -> one.getCause() == EndCause.END_CAUSE_NODE_LOST)) {
        end.setCause(EndCause.END_CAUSE_NODE_LOST);
      }
    }
    ends.values().stream()
        .filter(RunEnd::hasConsumption)
        .map(RunEnd::getConsumption)
        .reduce(TrackedRun::sum)
        .ifPresent(end::setConsumption);
    if (end.getCause() == EndCause.END_CAUSE_EXITED && end.getConsumption().getMemoryKills() > 0) {
      end.setCause(EndCause.END_CAUSE_OUT_OF_MEMORY);
    }
    // It was suspended only for as long as it stood still on all of its nodes.
    if (scriptEnd.hasSuspendedTime()) {
      ends.values().stream()
          .filter(RunEnd::hasSuspendedTime)
          .map(RunEnd::getSuspendedTime)
          .min(Durations.comparator())
          .ifPresent(end::setSuspendedTime);
    }
    report = report.toBuilder().setEnd(end).build();
    return true;
  }

  /** What its nodes sampled, in their order, for as long as one answer to a user has room. */
  private List<NodeActivity> activity() {
    List<NodeActivity> all = new ArrayList<>();
    long bytes = 0;
    for (NodeEntry node : shares.keySet()) {
      for (NodeActivity own :
          ends.getOrDefault(node, RunEnd.getDefaultInstance()).getActivityList()) {
        bytes += own.getSerializedSize();
        if (bytes <= MAX_ACTIVITY_BYTES && all.size() < MAX_ACTIVE_NODES) {
          all.add(own.toBuilder().setNode(node.name).build());
        }
      }
    }
    return all;
  }

  private void end(NodeEntry node, RunEnd end, RunEnd asFailure) {
    if (!stops()) {
      delivered.clear();
      changed = true;
    }
    // An earlier leader may have asked.
    boolean asked = stops() || end.getCause() == EndCause.END_CAUSE_STOPPED;
    boolean unasked = !asked || end.getCause() == EndCause.END_CAUSE_OUT_OF_MEMORY;
    if (failure == null && unasked && !node.equals(head)) {
      failure = asFailure;
    }
    ends.put(node, end);
    wanted = wanted.toBuilder().clearLaunch().build();
  }

  private boolean stops() {
    return wanted.getStop() || !ends.isEmpty() || failure != null;
  }

  private boolean isHeldByAll() {
    return otherPorts.size() == shares.size() - 1;
  }

  private static RunEnd blamed(NodeEntry node, RunEnd end) {
    RunEnd.Builder failure = RunEnd.newBuilder().setCause(end.getCause());
    return switch (end.getCause()) {
      case END_CAUSE_LAUNCH_FAILED ->
          failure.setMessage(node.name + ": " + end.getMessage()).build();
      case END_CAUSE_OUT_OF_MEMORY, END_CAUSE_TIME_LIMIT -> failure.build();
      case END_CAUSE_NODE_DIED -> failure.setMessage(node.name + ": " + end.getMessage()).build();
      default ->
          failure
              .setCause(EndCause.END_CAUSE_NODE_DIED)
              .setMessage("The job was ended because its node " + node.name + " lost it.")
              .build();
    };
  }

  /** Only another node's failure stops a run unasked, though an earlier leader may have seen it. */
  private RunEnd explained(RunEnd end) {
    boolean stopped = end.getCause() == EndCause.END_CAUSE_STOPPED && !wanted.getStop();
    boolean failed =
        end.getCause() == EndCause.END_CAUSE_EXITED && (end.hasSignal() || end.getExitCode() != 0);
    if (failure != null && (stopped || failed)) {
      return failure.toBuilder().setTime(end.getTime()).build();
    }
    if (!stopped) {
      return end;
    }
    return RunEnd.newBuilder()
        .setTime(end.getTime())
        .setCause(EndCause.END_CAUSE_NODE_DIED)
        .setMessage("The job was ended because one of its nodes went down.")
        .build();
  }

  private static Consumption sum(Consumption left, Consumption right) {
    return Consumption.newBuilder()
        .setUserCpuTime(sum(left.getUserCpuTime(), right.getUserCpuTime()))
        .setSystemCpuTime(sum(left.getSystemCpuTime(), right.getSystemCpuTime()))
        .setPeakMemoryBytes(left.getPeakMemoryBytes() + right.getPeakMemoryBytes())
        .setMemoryKills(left.getMemoryKills() + right.getMemoryKills())
        .build();
  }

  /** A sum that is no duration would break the scheduler's stream. */
  private static Duration sum(Duration left, Duration right) {
    long micros = Durations.toMicros(left) + Durations.toMicros(right);
    return Durations.fromMicros(Math.clamp(micros, 0, Durations.toMicros(Durations.MAX_VALUE)));
  }
}
