package dev.allot.nodes.drivers.kubernetes;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A run whose script runs on every pod. It succeeds when all have, and its first failure ends it.
 */
final class EveryPodRun extends JointRun {
  /** How long scripts are kept waiting for the names of their peers. */
  private static final Duration NAMING = Duration.ofSeconds(30);

  private final PodLauncher launcher;
  private boolean kept;

  EveryPodRun(PodRun run) {
    super(run);
    launcher = new PodLauncher(run, new BarePods());
  }

  @Override
  Optional<RunEnd> advance(Run order, Instant now) {
    Optional<RunEnd> refusal = launcher.launch(order, now);
    if (refusal.isPresent()) {
      return refusal;
    }
    for (PodFacts pod : run.pods.values()) {
      Optional<RunEnd> failure =
          pod.hasFailed()
              ? Optional.of(blamed(pod, order.getSharesCount()))
              : run.deadlines.overdue("rank " + pod.rank(), pod, now);
      if (failure.isPresent()) {
        if (failure.get().getByNode()) {
          run.tools.host().shun(pod.node());
        }
        return failure;
      }
    }
    if (run.pods.size() == order.getSharesCount()
        && run.pods.values().stream().allMatch(pod -> pod.end() != null)) {
      return Optional.of(
          RunEnd.newBuilder().setCause(EndCause.END_CAUSE_EXITED).setExitCode(0).build());
    }
    if (!order.getStop()) {
      release(order, now);
    }
    return Optional.empty();
  }

  @Override
  Optional<Timestamp> finish(Run order, Instant now) {
    run.pods.values().forEach(run::stop);
    PodRun.Host host = run.tools.host();
    if (run.pods.values().stream().anyMatch(pod -> !pod.over() && host.isAttached(pod.node()))) {
      return Optional.empty();
    }
    if (!kept && start(order).isPresent()) {
      run.tools
          .logs()
          .keep(
              run.id,
              order.getSharesCount(),
              run.pods.values().stream()
                  .filter(pod -> pod.exists() && host.isAttached(pod.node()))
                  .toList());
      kept = true;
    }
    Timestamp present = Timestamps.fromMillis(now.toEpochMilli());
    return run.pods.values().stream()
        .map(pod -> pod.end() != null && pod.end().hasTime() ? pod.end().getTime() : present)
        .max(Timestamps.comparator())
        .or(() -> Optional.of(present));
  }

  @Override
  Optional<Instant> start(Run order) {
    return run.pods.values().stream()
        .flatMap(pod -> Stream.ofNullable(order.getSharesCount() == 1 ? pod.started() : pod.go()))
        .min(Comparator.naturalOrder());
  }

  @Override
  boolean isStarting(Run order) {
    return start(order).isEmpty();
  }

  @Override
  boolean lingersOn(String node) {
    return run.pods.values().stream().anyMatch(pod -> !pod.over() && pod.node().equals(node));
  }

  /** Scripts wait until every pod runs and has a name, so that all of them start or none does. */
  private void release(Run order, Instant now) {
    Collection<PodFacts> pods = run.pods.values();
    if (order.getSharesCount() == 1
        || pods.size() < order.getSharesCount()
        || pods.stream().anyMatch(pod -> pod.started() == null)) {
      return;
    }
    if (start(order).isPresent()
        || pods.stream()
            .allMatch(pod -> run.tools.names().has(JobNamespace.name(run.id, pod.rank())))
        || run.deadlines.hasLasted("names", NAMING, now)) {
      Instant go = start(order).orElse(now.truncatedTo(ChronoUnit.SECONDS));
      pods.stream()
          .filter(pod -> pod.go() == null)
          .forEach(pod -> run.once("go", pod, name -> run.tools.space().letGo(name, go)));
    }
  }

  private static RunEnd blamed(PodFacts pod, int size) {
    RunEnd.Builder end = requireNonNull(pod.end()).toBuilder().clearTime();
    if (size > 1 && end.getCause() == EndCause.END_CAUSE_EXITED) {
      end.setMessage(
          "The script of rank %d, on %s, exited with status %d."
              .formatted(pod.rank(), pod.node(), end.getExitCode()));
    }
    return end.build();
  }
}
