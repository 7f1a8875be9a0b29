package dev.allot.nodes.drivers.kubernetes;

import dev.allot.api.internal.v1.RunEnd;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Decides when a pod that has not started is no longer waited for. */
final class StartDeadlines {
  /**
   * Any other error stays in a pod's status while a later try downloads, however long that takes.
   */
  private static final Pattern REFUSED =
      Pattern.compile(
          "(?i)not found|manifest unknown|unauthorized|denied|forbidden|authorization failed|no such host|no match for platform");

  /** What kube-scheduler says of a claim, which no other node would mend. */
  private static final Pattern OF_A_CLAIM = Pattern.compile("(?i)(volume|resource)\\s?claim");

  private final KubernetesSettings settings;
  private final Map<String, Instant> since = new HashMap<>();

  StartDeadlines(KubernetesSettings settings) {
    this.settings = settings;
  }

  /** Times count from when this was first asked about the pod, under that name. */
  Optional<RunEnd> overdue(String name, PodFacts pod, Instant now) {
    if (pod.started() != null || pod.over()) {
      return Optional.empty();
    }
    if (REFUSED.matcher(pod.pullProblem()).find()
        && hasLasted("pull " + name, settings.pullTimeout(), now)) {
      return Optional.of(
          PodFacts.unlaunched(
              "The image cannot be pulled on %s (%s). Check its name, and ask an administrator if it needs a pull secret."
                  .formatted(pod.node(), pod.pullProblem())));
    }
    if (!pod.unschedulable().isEmpty()
        && !OF_A_CLAIM.matcher(pod.unschedulable()).find()
        && hasLasted("bind " + name, settings.scheduleTimeout(), now)) {
      return Optional.of(
          PodFacts.died(
                  "Kubernetes would not put its pod on %s (%s)."
                      .formatted(pod.node(), pod.unschedulable()))
              .toBuilder()
              .setByNode(true)
              .build());
    }
    return hasLasted(name, settings.startTimeout(), now)
        ? Optional.of(
            PodFacts.unlaunched(
                "Its pod on %s did not start within %d s (%s). Tell an administrator."
                    .formatted(pod.node(), settings.startTimeout().toSeconds(), pod.waitingFor())))
        : Optional.empty();
  }

  /** Whether this was first asked about a matter that long ago. */
  boolean hasLasted(String matter, Duration time, Instant now) {
    return !now.isBefore(since.computeIfAbsent(matter, _ -> now).plus(time));
  }
}
