package dev.allot.nodes.drivers.kubernetes;

import com.google.common.collect.Comparators;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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

  /** How often the secret is told that the run goes on, which bounds how far back an end can be. */
  private static final Duration NOTING = Duration.ofMinutes(10);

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
    if (reports.values().stream().allMatch(RunReport.Builder::hasEnd)) {
      return Optional.empty();
    }
    boolean settled = run.notes.containsKey(JobNamespace.STARTED) && !order.getStop();
    return Stream.concat(
            limit().filter(now::isBefore).stream(), Stream.of(now.plus(settled ? NOTING : POLL)))
        .min(Comparator.naturalOrder());
  }

  @Override
  public RunReport report(String node) {
    return reports.getOrDefault(node, RunReport.newBuilder().setId(run.id)).build();
  }

  private void follow(
      PodFacts pod, RunReport.Builder report, boolean stops, boolean allRun, Instant now) {
    RunReport said = run.agents.report(pod.rank());
    if (said.hasStart() && !report.hasStart()) {
      if (pod.rank() == 0 && !run.notes.containsKey(JobNamespace.STARTED)) {
        run.note(JobNamespace.STARTED, believed(said.getStart().getTime(), pod, now).toString());
      }
      report.setStart(
          said.getStart().toBuilder().setTime(timestamp(noted(JobNamespace.STARTED).orElse(now))));
    }
    run.notedVerdict("-" + pod.rank()).ifPresent(why -> verdicts.putIfAbsent(pod.node(), why));
    // An agent also stops the job on the TERM of an eviction, of which the pod tells more.
    if (said.hasEnd() && (stops || said.getEnd().getCause() != EndCause.END_CAUSE_STOPPED)) {
      end(pod, report, at(said.getEnd(), believed(said.getEnd().getTime(), pod, now)));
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
          .ifPresent(
              why -> {
                // One is enough to tell the next leader, as the run then ends on all its nodes.
                if (verdicts.isEmpty() && !stops && pod.end() == null) {
                  run.noteVerdict("-" + pod.rank(), why);
                }
                verdicts.put(pod.node(), why);
              });
    }
    if (pod.rank() == 0
        && said.hasStart()
        && !said.hasEnd()
        && lastAlive().filter(last -> now.isAfter(last.plus(NOTING))).isPresent()) {
      run.note(JobNamespace.ALIVE, now.toString());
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
    // An agent that is attached may wait long for its order, as while its node is being cleaned.
    boolean ordered = run.orders.containsKey(pod.node());
    if (!started
        && allRun
        && (ordered || !run.agents.isAttached(pod.rank()))
        && !run.notes.containsKey(JobNamespace.STARTED)
        && run.deadlines.hasLasted("attach " + pod.rank() + ordered, ATTACHING, now)) {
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
    return run.headOrder()
        .filter(Run::hasTimeLimit)
        .flatMap(
            order ->
                noted(JobNamespace.STARTED)
                    .map(
                        at ->
                            at.plusMillis(Durations.toMillis(order.getTimeLimit()))
                                .plus(STOPPING)));
  }

  /** Only a new leader needs an agent's word for when something happened, within what is noted. */
  private Instant believed(Timestamp said, PodFacts pod, Instant now) {
    if (!now.isBefore(adopted.plus(CATCHING_UP))) {
      return now;
    }
    Instant least = lastAlive().or(() -> Optional.ofNullable(pod.started())).orElse(now);
    return Comparators.min(
        now, Comparators.max(least, Instant.ofEpochMilli(Timestamps.toMillis(said))));
  }

  private Optional<Instant> lastAlive() {
    return noted(JobNamespace.ALIVE).or(() -> noted(JobNamespace.STARTED));
  }

  private Optional<Instant> noted(String key) {
    return Optional.ofNullable(run.notes.get(key)).map(Instant::parse);
  }

  private static Timestamp timestamp(Instant time) {
    return Timestamps.fromMillis(time.toEpochMilli());
  }

  private static RunEnd because(EndCause cause) {
    return RunEnd.newBuilder().setCause(cause).build();
  }

  private static RunEnd at(RunEnd end, Instant time) {
    return end.toBuilder().setTime(timestamp(time)).build();
  }
}
