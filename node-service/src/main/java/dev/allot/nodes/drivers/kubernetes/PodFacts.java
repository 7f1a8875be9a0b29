package dev.allot.nodes.drivers.kubernetes;

import com.google.common.primitives.Ints;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.slurm.Printable;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a job's pod that the driver needs.
 *
 * @param address its IP address, or empty
 * @param go when its script was let go, if it is one of several
 * @param over whether its kubelet has stopped it, and freed what it held
 * @param end what it means for its run; null while it may yet succeed
 * @param pullProblem why its image has not come so far, or empty
 * @param unschedulable why kube-scheduler does not bind it, or empty
 * @param waitingFor what it waits for, if it has not started
 */
record PodFacts(
    int rank,
    String node,
    String address,
    boolean exists,
    @Nullable Instant started,
    @Nullable Instant go,
    boolean over,
    @Nullable RunEnd end,
    String pullProblem,
    String unschedulable,
    String waitingFor) {
  private static final Set<String> PULLING =
      Set.of("ErrImagePull", "ImagePullBackOff", "RegistryUnavailable");
  private static final Set<String> HOPELESS = Set.of("InvalidImageName", "ErrImageNeverPull");
  private static final Set<String> NEVER_RAN = Set.of("StartError", "ContainerCannotRun");
  private static final int MAX_MESSAGE = 500;

  /** Pods that ran on would share their CPUs with another job, and not be charged. */
  static final RunEnd UNSUSPENDABLE = died("It had to make way, and pods cannot be suspended.");

  static int rank(Pod pod) {
    return Objects.requireNonNullElse(
        Ints.tryParse(pod.getMetadata().getLabels().getOrDefault(JobNamespace.RANK, "")), 0);
  }

  static PodFacts of(Pod pod) {
    return of(pod, rank(pod));
  }

  static String node(Pod pod) {
    return Objects.requireNonNullElseGet(
        pod.getSpec().getNodeName(),
        () -> pod.getMetadata().getAnnotations().getOrDefault(JobNamespace.NODE, ""));
  }

  static PodFacts of(Pod pod, int rank) {
    PodStatus status = Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
    ContainerState state =
        status.getContainerStatuses().stream()
            .filter(one -> one.getName().equals(main(pod)))
            .map(ContainerStatus::getState)
            .findFirst()
            .orElseGet(ContainerState::new);
    ContainerStateTerminated exit = state.getTerminated();
    Optional<ContainerStateWaiting> waiting =
        Stream.concat(
                status.getInitContainerStatuses().stream().map(ContainerStatus::getState),
                Stream.of(state))
            .flatMap(one -> Stream.ofNullable(one.getWaiting()))
            .findFirst();
    String word = waiting.map(ContainerStateWaiting::getReason).orElse("");
    String unschedulable =
        status.getConditions().stream()
            .filter(one -> "Unschedulable".equals(one.getReason()))
            .map(one -> words(null, one.getMessage()))
            .findFirst()
            .orElse("");
    String why =
        waiting
            .map(one -> words(one.getReason(), one.getMessage()))
            .orElse(
                !unschedulable.isEmpty()
                    ? unschedulable
                    : pod.getSpec().getNodeName() == null
                        ? "kube-scheduler has not bound it"
                        : "its kubelet has not taken it up");
    String node = node(pod);
    RunEnd end =
        HOPELESS.contains(word)
            ? unlaunched("The image cannot be used on %s: %s".formatted(node, why))
            : end(pod, status, exit);
    String started =
        state.getRunning() != null
            ? state.getRunning().getStartedAt()
            : exit == null || NEVER_RAN.contains(String.valueOf(exit.getReason()))
                ? null
                : exit.getStartedAt();
    return new PodFacts(
        rank,
        node,
        Objects.toString(status.getPodIP(), ""),
        true,
        time(started),
        time(pod.getMetadata().getAnnotations().get(JobNamespace.GO)),
        isOver(status),
        end,
        PULLING.contains(word) ? why : "",
        unschedulable,
        why);
  }

  /** A result stands, although the pod is expired or deleted afterwards. */
  PodFacts then(PodFacts next) {
    if (exists && over) {
      return this;
    }
    boolean expired =
        end != null && next.end != null && next.end.getCause() == EndCause.END_CAUSE_TIME_LIMIT;
    return expired
        ? new PodFacts(rank, node, address, true, started, go, next.over, end, "", "", "")
        : next;
  }

  /** A mesh may put its own container before the job's. */
  private static String main(Pod pod) {
    List<String> names = pod.getSpec().getContainers().stream().map(Container::getName).toList();
    return names.contains(JobNamespace.CONTAINER) ? JobNamespace.CONTAINER : names.getFirst();
  }

  private static boolean isOver(PodStatus status) {
    return "Succeeded".equals(status.getPhase()) || "Failed".equals(status.getPhase());
  }

  /** The same pod once it has been deleted. */
  PodFacts deleted() {
    return new PodFacts(
        rank,
        node,
        address,
        false,
        started,
        go,
        true,
        end == null ? died("Its pod on " + node + " was deleted.") : end,
        "",
        "",
        "");
  }

  /** A pod that a launch made, and that is no longer there. */
  static PodFacts missing(int rank, String node) {
    return new PodFacts(rank, node, "", true, null, null, false, null, "", "", "").deleted();
  }

  boolean hasFailed() {
    return end != null && !(end.getCause() == EndCause.END_CAUSE_EXITED && end.getExitCode() == 0);
  }

  static RunEnd died(String message) {
    return RunEnd.newBuilder().setCause(EndCause.END_CAUSE_NODE_DIED).setMessage(message).build();
  }

  static RunEnd unlaunched(String message) {
    return RunEnd.newBuilder()
        .setCause(EndCause.END_CAUSE_LAUNCH_FAILED)
        .setByJob(true)
        .setMessage(message)
        .build();
  }

  static String words(@Nullable String reason, @Nullable String message) {
    String text =
        Stream.of(reason, message).filter(Objects::nonNull).collect(Collectors.joining(": "));
    return Printable.line(text.substring(0, Math.min(text.length(), MAX_MESSAGE)));
  }

  /** A script that exits on the TERM of an eviction has not finished, whatever its status. */
  private static @Nullable RunEnd end(
      Pod pod, PodStatus status, @Nullable ContainerStateTerminated exit) {
    String node = node(pod);
    Optional<String> disruption =
        status.getConditions().stream()
            .filter(
                one -> one.getType().equals("DisruptionTarget") && one.getStatus().equals("True"))
            .map(one -> words(one.getReason(), one.getMessage()))
            .findFirst();
    if ("DeadlineExceeded".equals(status.getReason())) {
      return exit(RunEnd.newBuilder().setCause(EndCause.END_CAUSE_TIME_LIMIT), exit);
    }
    if ("Failed".equals(status.getPhase()) && status.getReason() != null) {
      return died(
              "Kubernetes ended its pod on %s (%s)."
                  .formatted(node, words(status.getReason(), status.getMessage())))
          .toBuilder()
          .setByNode(exit == null)
          .build();
    }
    if (disruption.isPresent()
        && (exit != null || pod.getMetadata().getDeletionTimestamp() != null)) {
      return died("Its pod on %s was evicted (%s).".formatted(node, disruption.get()));
    }
    if (pod.getMetadata().getDeletionTimestamp() != null) {
      return died("Its pod on " + node + " was deleted.");
    }
    if (exit == null) {
      return "Failed".equals(status.getPhase())
          ? unlaunched(
              "An init container of its pod on " + node + " failed. Tell an administrator.")
          : null;
    }
    // A kubelet tells of an eviction only with the last phase, which further containers keep away.
    if (!isOver(status) && pod.getSpec().getContainers().size() == 1) {
      return null;
    }
    String word = String.valueOf(exit.getReason());
    if (NEVER_RAN.contains(word)) {
      return unlaunched(
          "Its container could not start on %s, and an image needs /bin/sh (%s)."
              .formatted(node, words(word, exit.getMessage())));
    }
    if (word.equals("ContainerStatusUnknown") || word.equals("Unknown")) {
      return died("The node " + node + " lost its container, as in a reboot.");
    }
    return exit(
        RunEnd.newBuilder()
            .setCause(
                word.equals("OOMKilled") && exit.getExitCode() != 0
                    ? EndCause.END_CAUSE_OUT_OF_MEMORY
                    : EndCause.END_CAUSE_EXITED),
        exit);
  }

  private static RunEnd exit(RunEnd.Builder end, @Nullable ContainerStateTerminated exit) {
    if (exit != null) {
      end.setExitCode(exit.getExitCode());
      Optional.ofNullable(time(exit.getFinishedAt()))
          .ifPresent(at -> end.setTime(Timestamps.fromMillis(at.toEpochMilli())));
    }
    return end.build();
  }

  private static @Nullable Instant time(@Nullable String text) {
    try {
      return text == null ? null : Instant.parse(text);
    } catch (DateTimeParseException _) {
      return null;
    }
  }
}
