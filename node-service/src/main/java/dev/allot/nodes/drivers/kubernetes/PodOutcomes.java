package dev.allot.nodes.drivers.kubernetes;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Durations;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides, from a run's order and the state of its pods, whether it has started, and whether and
 * why it must end.
 */
final class PodOutcomes {
  /**
   * Any other error stays in a pod's status while a later try downloads, however long that takes.
   */
  private static final Pattern REFUSED =
      Pattern.compile(
          "(?i)not found|manifest unknown|unauthorized|denied|forbidden|authorization failed|no such host|no match for platform");

  private final KubernetesSettings settings;
  private final Instant since;
  private final Map<Integer, Instant> pullFailingSince = new HashMap<>();

  PodOutcomes(KubernetesSettings settings, Instant since) {
    this.settings = settings;
    this.since = since;
  }

  /** When the scripts began, if they have. */
  static Optional<Instant> start(Collection<PodFacts> pods, int size) {
    return pods.stream()
        .flatMap(pod -> Stream.ofNullable(size == 1 ? pod.started() : pod.go()))
        .min(Comparator.naturalOrder());
  }

  /** A run succeeds when all of its pods have, and its first failure ends it. */
  Optional<RunEnd> of(Run order, Collection<PodFacts> pods, Instant now) {
    Optional<PodFacts> failed = pods.stream().filter(PodFacts::hasFailed).findFirst();
    if (failed.isPresent()) {
      return Optional.of(blamed(failed.get(), order.getSharesCount()));
    }
    if (pods.size() == order.getSharesCount() && pods.stream().allMatch(pod -> pod.end() != null)) {
      return Optional.of(
          RunEnd.newBuilder().setCause(EndCause.END_CAUSE_EXITED).setExitCode(0).build());
    }
    if (order.getStop()) {
      return Optional.of(RunEnd.newBuilder().setCause(EndCause.END_CAUSE_STOPPED).build());
    }

    if (order.getSuspended()) {
      // Pods that ran on would share their CPUs with another job, and not be charged.
      return Optional.of(PodFacts.died("It had to make way, and pods cannot be suspended."));
    }
    if (start(pods, order.getSharesCount()).isPresent()) {
      return deadline(order, pods)
          .filter(limit -> !now.isBefore(limit))
          .map(_ -> RunEnd.newBuilder().setCause(EndCause.END_CAUSE_TIME_LIMIT).build());
    }
    return pods.stream()
        .filter(pod -> pod.started() == null)
        .flatMap(pod -> overdue(pod, now).stream())
        .findFirst()
        .map(PodFacts::unlaunched);
  }

  /** When the verdict may change although nothing else does. */
  Optional<Instant> deadline(Run order, Collection<PodFacts> pods) {
    Optional<Instant> start = start(pods, order.getSharesCount());
    if (start.isPresent()) {
      return start
          .filter(_ -> order.hasTimeLimit())
          .map(at -> at.plusMillis(Durations.toMillis(order.getTimeLimit())));
    }
    return Stream.concat(
            Stream.of(since.plus(settings.startTimeout())),
            pods.stream()
                .filter(pod -> !pod.pullProblem().isEmpty())
                .flatMap(pod -> Stream.ofNullable(pullFailingSince.get(pod.rank())))
                .map(at -> at.plus(settings.pullTimeout())))
        .min(Comparator.naturalOrder());
  }

  private Optional<String> overdue(PodFacts pod, Instant now) {
    if (REFUSED.matcher(pod.pullProblem()).find()) {
      pullFailingSince.putIfAbsent(pod.rank(), now);
    }
    Instant failing = pullFailingSince.get(pod.rank());
    if (failing != null
        && !pod.pullProblem().isEmpty()
        && !now.isBefore(failing.plus(settings.pullTimeout()))) {
      return Optional.of(
          "The image cannot be pulled on %s (%s). Check its name, and ask an administrator if it needs a pull secret."
              .formatted(pod.node(), pod.pullProblem()));
    }
    return now.isBefore(since.plus(settings.startTimeout()))
        ? Optional.empty()
        : Optional.of(
            "Its pod on %s did not start within %d s (%s). Tell an administrator."
                .formatted(pod.node(), settings.startTimeout().toSeconds(), pod.waitingFor()));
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
