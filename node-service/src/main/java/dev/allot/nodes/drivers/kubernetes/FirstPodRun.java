package dev.allot.nodes.drivers.kubernetes;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A run with an agent in each pod. The core treats it as one on ordinary nodes, and this passes the
 * orders and the reports on. Kubernetes has the last word on a pod whose agent gives no result.
 *
 * <p>The agents run as the job's owner, so their word is not taken for what is charged, or for the
 * time limit. The pods last until the run is dropped, and keep its result until then.
 */
final class FirstPodRun implements RunStyle {
  /** From the start of the last container to that of the script. */
  private static final Duration ATTACHING = Duration.ofMinutes(5);

  /** What an agent is given to stop the job by itself, before its kubelet is asked to. */
  private static final Duration STOPPING = Duration.ofMinutes(2);

  /** Within this time of a new leader's first look, an end may be one that nobody was there for. */
  private static final Duration CATCHING_UP = Duration.ofMinutes(1);

  private final PodRun run;
  private final PodLauncher launcher;
  private final Instant adopted;

  /** By node. */
  private final Map<String, RunReport.Builder> reports = new HashMap<>();

  /** By node, why its pod is being ended by Kubernetes. */
  private final Map<String, RunEnd> verdicts = new HashMap<>();

  FirstPodRun(PodRun run) {
    this.run = run;
    launcher =
        new PodLauncher(run, new SupervisedPods(run.tools.settings(), run.tools.authorities()));
    adopted = run.notes.isEmpty() ? Instant.EPOCH : run.tools.clock().instant();
  }

  @Override
  public Optional<Instant> step(Run order, Instant now) {
    String head = order.getShares(0).getNode();
    if (!verdicts.containsKey(head)) {
      launcher.launch(order, now).ifPresent(why -> verdicts.put(head, why));
    }
    List<PodFacts> pods = List.copyOf(run.pods.values());
    boolean allRun =
        pods.size() == order.getSharesCount()
            && pods.stream().allMatch(pod -> pod.started() != null && !pod.address().isEmpty());
    List<String> hosts =
        allRun && order.hasLaunch()
            ? pods.stream().map(SupervisedPods::hostsLine).toList()
            : List.of();
    for (int rank = 0; rank < order.getSharesCount(); rank++) {
      String node = order.getShares(rank).getNode();
      RunReport.Builder report =
          reports.computeIfAbsent(node, _ -> RunReport.newBuilder().setId(run.id));
      Run own = run.orders.get(node);
      PodFacts pod = run.pods.get(rank);
      boolean stops = own != null && own.getStop();
      if (report.hasEnd()) {
        continue;
      }
      if (pod == null) {
        if (stops || verdicts.containsKey(node)) {
          report.setEnd(at(verdicts.getOrDefault(node, because(EndCause.END_CAUSE_STOPPED)), now));
        }
        continue;
      }
      if (own != null && !own.getSuspended() && (stops || !own.hasLaunch() || allRun)) {
        run.agents.order(rank, own, hosts);
      }
      follow(pod, report, stops, allRun, now);
    }
    return limit()
        .filter(now::isBefore)
        .filter(_ -> !order.getStop())
        .or(
            () ->
                Optional.of(now.plus(POLL))
                    .filter(
                        _ ->
                            reports.values().stream().anyMatch(report -> !report.hasEnd())
                                && (order.getStop() || !isUnlimited(head))));
  }

  @Override
  public RunReport report(String node) {
    return reports.getOrDefault(node, RunReport.newBuilder().setId(run.id)).build();
  }

  private void follow(
      PodFacts pod, RunReport.Builder report, boolean stops, boolean allRun, Instant now) {
    RunReport said = run.agents.report(pod.rank());
    if (said.hasStart() && !report.hasStart()) {
      report.setStart(
          said.getStart().toBuilder().setTime(believed(said.getStart().getTime(), pod, now)));
    }
    // An agent also stops the job on the TERM of an eviction, of which the pod tells more.
    if (said.hasEnd() && (stops || said.getEnd().getCause() != EndCause.END_CAUSE_STOPPED)) {
      end(
          pod,
          report,
          said.getEnd().toBuilder().setTime(believed(said.getEnd().getTime(), pod, now)).build());
      return;
    }
    if (pod.over()) {
      RunEnd why = verdicts.getOrDefault(pod.node(), explained(pod, report.hasStart(), stops));
      if (why.getByNode()) {
        run.tools.host().shun(pod.node());
      }
      end(pod, report, why.hasTime() ? why : at(why, now));
      return;
    }
    if (!verdicts.containsKey(pod.node())) {
      verdict(pod, report.hasStart(), stops, allRun, now)
          .ifPresent(why -> verdicts.put(pod.node(), why));
    }
    if (verdicts.containsKey(pod.node())) {
      run.stop(pod);
    }
  }

  private Optional<RunEnd> verdict(
      PodFacts pod, boolean started, boolean stops, boolean allRun, Instant now) {
    if (pod.end() != null) {
      return Optional.of(explained(pod, started, stops));
    }
    if (stops) {
      return Optional.of(because(EndCause.END_CAUSE_STOPPED))
          .filter(
              _ ->
                  !run.agents.isAttached(pod.rank())
                      || run.deadlines.hasLasted("stop", STOPPING, now));
    }
    if (run.headOrder().filter(Run::getSuspended).isPresent()) {
      return Optional.of(PodFacts.UNSUSPENDABLE);
    }
    if (pod.rank() == 0 && limit().filter(limit -> !now.isBefore(limit)).isPresent()) {
      return Optional.of(because(EndCause.END_CAUSE_TIME_LIMIT));
    }
    if (!started
        && allRun
        && run.headOrder().filter(order -> !order.hasLaunch()).isEmpty()
        && run.deadlines.hasLasted("attach", ATTACHING, now)) {
      return Optional.of(
          PodFacts.unlaunched(
              "The supervisor in its pod on %s did not reach the node service at %s. Tell an administrator."
                  .formatted(pod.node(), run.tools.settings().nodeService())));
    }
    return run.deadlines.overdue("rank " + pod.rank(), pod, now);
  }

  /** The end of a pod whose agent has given no result. */
  private static RunEnd explained(PodFacts pod, boolean started, boolean stops) {
    RunEnd end = pod.end();
    if (end == null || (stops && end.getCause() != EndCause.END_CAUSE_OUT_OF_MEMORY)) {
      return because(EndCause.END_CAUSE_STOPPED);
    }
    if (end.getCause() != EndCause.END_CAUSE_EXITED) {
      return end;
    }
    String message =
        "The supervisor in its pod on %s exited with status %d."
            .formatted(pod.node(), end.getExitCode());
    return started
        ? end.toBuilder().setExitCode(Math.max(1, end.getExitCode())).setMessage(message).build()
        : PodFacts.unlaunched(message + " Tell an administrator.");
  }

  private void end(PodFacts pod, RunReport.Builder report, RunEnd why) {
    if (pod.rank() == 0 && pod.started() != null) {
      run.tools.logs().keep(run.id, 1, pod.exists() ? List.of(pod) : List.of());
    }
    report.setEnd(why);
  }

  /** When the first pod is ended if its agent has not kept the time limit. */
  private Optional<Instant> limit() {
    PodFacts first = run.pods.get(0);
    return run.headOrder()
        .filter(Run::hasTimeLimit)
        .flatMap(
            order -> {
              RunReport report = report(order.getShares(0).getNode());
              Optional<Instant> start =
                  report.hasStart()
                      ? Optional.of(Instant.ofEpochSecond(report.getStart().getTime().getSeconds()))
                      : order.hasLaunch() || first == null
                          ? Optional.empty()
                          : Optional.ofNullable(first.started())
                              .map(at -> at.plus(run.tools.settings().startTimeout()));
              return start.map(
                  at -> at.plusMillis(Durations.toMillis(order.getTimeLimit())).plus(STOPPING));
            });
  }

  private boolean isUnlimited(String head) {
    return report(head).hasStart() && limit().isEmpty();
  }

  /** Only a new leader needs an agent's word for when something happened. */
  private Timestamp believed(Timestamp said, PodFacts pod, Instant now) {
    long millis = now.toEpochMilli();
    long least = pod.started() == null ? millis : Math.min(millis, pod.started().toEpochMilli());
    boolean past =
        !said.equals(Timestamp.getDefaultInstance()) && (now.isBefore(adopted.plus(CATCHING_UP)));
    return Timestamps.fromMillis(
        past ? Math.clamp(Timestamps.toMillis(said), least, millis) : millis);
  }

  private static RunEnd because(EndCause cause) {
    return RunEnd.newBuilder().setCause(cause).build();
  }

  private static RunEnd at(RunEnd end, Instant time) {
    return end.toBuilder().setTime(Timestamps.fromMillis(time.toEpochMilli())).build();
  }
}
