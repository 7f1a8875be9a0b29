package dev.allot.nodes.drivers.kubernetes;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.kubernetes.NodeFit;
import dev.allot.kubernetes.PodResources;
import dev.allot.kubernetes.Workload;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run that stands for a Job or a JobSet. It resumes the object, gives each of its pods a slot on
 * the run's nodes as it appears, and suspends the object again to stop it.
 */
final class WorkloadRun extends JointRun {
  private static final String SLOT = "allot.dev/slot";
  private static final String JOB_INDEX = "jobset.sigs.k8s.io/job-global-index";
  private static final String POD_LABEL = "allot.dev/pods";

  /** The controller writes the job's id on the object just after it has submitted the job. */
  private static final Duration NAMING = Duration.ofMinutes(2);

  /** After this, pods that their controller has not deleted are deleted here. */
  private static final Duration SUSPENDING = Duration.ofSeconds(30);

  private final String reference;
  private final String label;
  private final WorkloadWatch watch;

  /** By uid, the pods that were let go. The watch may not show that yet. */
  private final Map<String, Integer> slots = new HashMap<>();

  private boolean lackedMemory;
  private @Nullable Instant finished;

  WorkloadRun(PodRun run, String reference) {
    super(run);
    this.reference = reference;
    label = run.id.getJob() + "." + run.id.getAttempt();
    watch = new WorkloadWatch(run.tools.space(), reference, run::wake);
  }

  @Override
  Optional<RunEnd> advance(Run order, Instant now) {
    Optional<Workload> found;
    try {
      found = watch.workload();
    } catch (KubernetesClientException e) {
      if (!isOutOfReach(e)) {
        throw e;
      }
      return Optional.of(
          PodFacts.unlaunched(
              "Allot cannot read %s. Ask an administrator to add its namespace to the chart's workloads."
                  .formatted(reference)));
    }
    // One that has finished may be deleted at once.
    if (found.filter(one -> !one.isDeleted() || one.result().isPresent()).isEmpty()) {
      return Optional.of(cancelled("deleted"));
    }
    Workload workload = found.get();
    if (!isOurs(workload) || workload.podLabel().isEmpty()) {
      return Optional.of(
              PodFacts.unlaunched(
                  reference
                      + " does not name this job. Label it for Allot, and let the controller submit it."))
          .filter(_ -> run.deadlines.hasLasted("name", NAMING, now));
    }
    if (!label.equals(workload.annotation(Workload.RUN))) {
      if (!order.getStop() && order.hasLaunch() && !run.notes.containsKey(JobNamespace.MADE)) {
        resume(order, workload);
      }
      return Optional.of(PodFacts.died(reference + " was changed as it started."))
          .filter(_ -> run.deadlines.hasLasted("resume", NAMING, now));
    }
    List<Pod> pods = pods();
    for (Pod pod : pods.stream().filter(this::isPlaced).toList()) {
      PodFacts facts = PodFacts.of(pod, 0);
      lackedMemory |=
          facts.end() != null && facts.end().getCause() == EndCause.END_CAUSE_OUT_OF_MEMORY;
      Optional<Instant> started = firstStart(pod);
      if (started.isPresent() && !run.notes.containsKey(JobNamespace.STARTED)) {
        run.note(JobNamespace.STARTED, started.get().toString());
      }
      Optional<RunEnd> overdue =
          isPending(pod) && (started.isEmpty() || !facts.pullProblem().isEmpty())
              ? run.deadlines.overdue(pod.getMetadata().getUid(), facts, now)
              : Optional.empty();
      if (overdue.isPresent()) {
        return overdue;
      }
    }
    if (workload.result().isPresent()) {
      finished =
          workload
              .result()
              .map(JobCondition::getLastTransitionTime)
              .map(Instant::parse)
              .orElse(null);
      return workload.result().map(this::ended);
    }
    if (workload.isSuspended()) {
      return Optional.of(cancelled("suspended"));
    }
    if (start(order).isEmpty()
        && run.deadlines.hasLasted("pods", run.tools.settings().startTimeout(), now)) {
      return Optional.of(
          PodFacts.unlaunched(
              "No pod of %s started in time. Its events say why.".formatted(reference)));
    }
    return order.getStop() ? Optional.empty() : place(order, pods);
  }

  @Override
  Optional<Timestamp> finish(Run order, Instant now) {
    Instant end =
        Comparators.min(
            now, finished == null ? now : Comparators.max(finished, start(order).orElse(finished)));
    return Optional.of(Timestamps.fromMillis(end.toEpochMilli())).filter(_ -> clear(now));
  }

  @Override
  public boolean clear(Instant now) {
    try {
      return !run.notes.containsKey(JobNamespace.WORKLOAD) || suspend(now);
    } catch (KubernetesClientException e) {
      if (!isOutOfReach(e)) {
        throw e;
      }
      // Pods that are left then count as any other tenant's.
      return true;
    }
  }

  private boolean suspend(Instant now) {
    Optional<Workload> live =
        watch.workload().filter(one -> isOurs(one) && !one.isDeleted() && one.result().isEmpty());
    // A later run may have resumed it already, if this one was given up on a silent node.
    boolean resumed =
        live.filter(one -> !one.isSuspended() && label.equals(one.annotation(Workload.RUN)))
            .isPresent();
    if (resumed) {
      watch.patch(Map.of("spec", Map.of("suspend", true)));
    }
    List<Pod> left = lingering().toList();
    if (live.isEmpty() || run.deadlines.hasLasted("suspend", SUSPENDING, now)) {
      left.stream()
          .filter(pod -> pod.getMetadata().getDeletionTimestamp() == null)
          .forEach(watch::delete);
    }
    return !resumed
        && left.stream().noneMatch(pod -> run.tools.host().isAttached(PodFacts.node(pod)));
  }

  @Override
  Optional<Instant> start(Run order) {
    return Optional.ofNullable(run.notes.get(JobNamespace.STARTED)).map(Instant::parse);
  }

  @Override
  boolean isStarting(Run order) {
    return start(order).isEmpty() || lingering().anyMatch(WorkloadRun::isPending);
  }

  @Override
  boolean lingersOn(String node) {
    return lingering().anyMatch(pod -> PodFacts.node(pod).equals(node));
  }

  @Override
  public void close() {
    watch.close();
  }

  private void resume(Run order, Workload workload) {
    JobNamespace space = run.tools.space();
    space.requireLead();
    Secret record =
        RunSecret.of(order)
            .withStringData(null)
            .editMetadata()
            .addToAnnotations(JobNamespace.WORKLOAD, reference)
            .addToAnnotations(POD_LABEL, workload.podLabel().orElseThrow())
            .endMetadata()
            .build();
    run.recall(space.create(record).getMetadata().getAnnotations());
    watch.patch(
        Map.of(
            "metadata",
            Map.of("annotations", Map.of(Workload.RUN, label)),
            "spec",
            Map.of("suspend", false)));
    run.note(JobNamespace.MADE, "true");
  }

  /**
   * A pod gets the slot of its index if that is free, so that neighbours in rank are so in the
   * network.
   */
  private Optional<RunEnd> place(Run order, List<Pod> pods) {
    List<NodeShare> shares =
        order.getSharesList().stream()
            .flatMap(share -> Collections.nCopies(share.getTasks(), share).stream())
            .toList();
    NavigableSet<Integer> free =
        IntStream.range(0, shares.size()).boxed().collect(Collectors.toCollection(TreeSet::new));
    pods.stream()
        .filter(pod -> !PodFacts.of(pod, 0).over())
        .forEach(pod -> slot(pod).ifPresent(free::remove));
    for (Pod pod :
        pods.stream()
            .filter(one -> slot(one).isEmpty() && isGated(one))
            .sorted(
                Comparator.comparingInt((Pod one) -> index(one, JOB_INDEX))
                    .thenComparingInt(one -> index(one)))
            .toList()) {
      if (free.isEmpty()) {
        break;
      }
      int slot =
          free.contains(index(pod)) && !pod.getMetadata().getAnnotations().containsKey(JOB_INDEX)
              ? index(pod)
              : free.first();
      if (!fits(pod, shares.get(slot))) {
        return Optional.of(
            PodFacts.unlaunched(
                "The pod %s requests more than its template, or than the job holds for it. Put all its requests in the template."
                    .formatted(pod.getMetadata().getName())));
      }
      String node = shares.get(slot).getNode();
      watch.replace(
          new PodBuilder(pod)
              .withSpec(NodeFit.pin(pod.getSpec(), node))
              .editSpec()
              .removeMatchingFromSchedulingGates(gate -> gate.getName().equals(Workload.PODS))
              .endSpec()
              .editMetadata()
              .addToLabels(Workload.RUN, label)
              .addToAnnotations(SLOT, Integer.toString(slot))
              .addToAnnotations(JobNamespace.NODE, node)
              .endMetadata()
              .build());
      slots.put(pod.getMetadata().getUid(), slot);
      free.remove(slot);
    }
    return Optional.empty();
  }

  private boolean fits(Pod pod, NodeShare share) {
    PodResources wanted =
        PodResources.requested(pod.getSpec(), _ -> true, run.tools.settings().gpuResource());
    Quantities held = share.getResources();
    int tasks = share.getTasks();
    return wanted.milliCpus() * tasks <= held.getCpus() * 1000L
        && wanted.gpus() * tasks <= held.getGpus()
        && wanted.wholeMib() * tasks <= held.getMemoryMib();
  }

  private Optional<Integer> slot(Pod pod) {
    return isPlaced(pod)
        ? Optional.of(
            Objects.requireNonNullElse(
                Ints.tryParse(pod.getMetadata().getAnnotations().getOrDefault(SLOT, "")), 0))
        : Optional.ofNullable(slots.get(pod.getMetadata().getUid()));
  }

  private Stream<Pod> lingering() {
    return pods().stream().filter(pod -> isPlaced(pod) && !PodFacts.of(pod, 0).over());
  }

  private List<Pod> pods() {
    return Optional.ofNullable(run.notes.get(POD_LABEL)).map(watch::pods).orElse(List.of());
  }

  private boolean isOurs(Workload workload) {
    return workload.annotation(Workload.JOB).equals(Long.toString(run.id.getJob()));
  }

  private boolean isPlaced(Pod pod) {
    return label.equals(pod.getMetadata().getLabels().get(Workload.RUN));
  }

  private RunEnd ended(JobCondition result) {
    return result.getType().equals("Failed")
        ? RunEnd.newBuilder()
            .setCause(
                lackedMemory
                    ? EndCause.END_CAUSE_OUT_OF_MEMORY
                    : "DeadlineExceeded".equals(result.getReason())
                        ? EndCause.END_CAUSE_TIME_LIMIT
                        : EndCause.END_CAUSE_EXITED)
            .setExitCode(1)
            .setMessage(
                "%s failed (%s)."
                    .formatted(reference, PodFacts.words(result.getReason(), result.getMessage())))
            .build()
        : RunEnd.newBuilder().setCause(EndCause.END_CAUSE_EXITED).setExitCode(0).build();
  }

  private RunEnd cancelled(String how) {
    return RunEnd.newBuilder()
        .setCause(EndCause.END_CAUSE_CANCELLED)
        .setMessage("%s was %s in Kubernetes.".formatted(reference, how))
        .build();
  }

  private static boolean isPending(Pod pod) {
    return "Pending".equals(pod.getStatus().getPhase());
  }

  private static boolean isGated(Pod pod) {
    return pod.getMetadata().getDeletionTimestamp() == null
        && pod.getSpec().getSchedulingGates().stream()
            .anyMatch(gate -> gate.getName().equals(Workload.PODS));
  }

  private static int index(Pod pod) {
    return index(pod, "batch.kubernetes.io/job-completion-index");
  }

  private static int index(Pod pod, String key) {
    return Objects.requireNonNullElse(
        Ints.tryParse(pod.getMetadata().getAnnotations().getOrDefault(key, "")), 0);
  }

  private static boolean isOutOfReach(KubernetesClientException refusal) {
    return refusal.getCode() == HttpURLConnection.HTTP_FORBIDDEN
        || refusal.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
  }

  /** Init containers count, since they may work for long. */
  private static Optional<Instant> firstStart(Pod pod) {
    return Stream.concat(
            pod.getStatus().getInitContainerStatuses().stream(),
            pod.getStatus().getContainerStatuses().stream())
        .map(ContainerStatus::getState)
        .flatMap(
            state ->
                Stream.ofNullable(
                    state.getRunning() != null
                        ? state.getRunning().getStartedAt()
                        : state.getTerminated() != null
                            ? state.getTerminated().getStartedAt()
                            : null))
        .map(Instant::parse)
        .filter(time -> time.isAfter(Instant.EPOCH))
        .min(Comparator.naturalOrder());
  }
}
