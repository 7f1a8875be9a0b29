package dev.allot.nodes.core;

import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.Quantities;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run from the scheduler's first put to its drop. */
final class TrackedRun {
  final RunId id;

  /** The node that runs the script. */
  final NodeEntry head;

  /** What it holds of each of its nodes. */
  final Map<NodeEntry, Quantities> shares;

  /** Whether the head has been sent the present {@link #order}. */
  boolean delivered;

  private Run wanted;
  private RunReport report;

  /** One of its other nodes, once that is down. */
  private @Nullable String lostNode;

  TrackedRun(Run wanted, Map<NodeEntry, Quantities> shares) {
    this.id = wanted.getId();
    this.head = shares.keySet().iterator().next();
    this.shares = shares;
    this.wanted = wanted;
    this.report = RunReport.newBuilder().setId(id).build();
  }

  void want(Run run) {
    wanted = report.hasStart() ? run.toBuilder().clearLaunch().build() : run;
    delivered = false;
  }

  void loseNode(String name) {
    if (lostNode == null) {
      lostNode = name;
      delivered = false;
    }
  }

  Run order() {
    return lostNode == null ? wanted : wanted.toBuilder().setStop(true).build();
  }

  RunReport report() {
    return report;
  }

  /** Whether its CPUs are free for another run. */
  boolean isSuspended() {
    return wanted.getSuspended();
  }

  boolean hasEnded() {
    return report.hasEnd();
  }

  boolean hasNews() {
    return report.hasStart() || report.hasEnd();
  }

  /** Takes in what is new in a report, and says whether anything was. The first end stands. */
  boolean learn(RunReport news) {
    boolean started = news.hasStart() && !report.hasStart();
    if (hasEnded() || !(started || news.hasEnd())) {
      return false;
    }
    RunReport.Builder merged = report.toBuilder();
    if (started) {
      merged.setStart(news.getStart());
    }
    if (news.hasEnd()) {
      merged.setEnd(explained(news.getEnd()));
    }
    report = merged.build();
    wanted = wanted.toBuilder().clearLaunch().build();
    return true;
  }

  /**
   * Only the loss of another node stops a run unasked, though an earlier leader may have seen it.
   */
  private RunEnd explained(RunEnd end) {
    if (end.getCause() != EndCause.END_CAUSE_STOPPED || wanted.getStop()) {
      return end;
    }
    return RunEnd.newBuilder()
        .setTime(end.getTime())
        .setCause(EndCause.END_CAUSE_NODE_DIED)
        .setMessage(
            "The job was ended because %s went down."
                .formatted(lostNode == null ? "one of its nodes" : "its node " + lostNode))
        .build();
  }
}
