package dev.allot.nodes.drivers.kubernetes;

import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.v1.NodeShare;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Creates a run's secret and its pods. A pod that was made once is never made again. */
final class PodLauncher {
  /** With these the API server refuses what it would refuse again, unless a quota is full. */
  private static final Set<Integer> REFUSALS = Set.of(400, 403, 404, 413, 422);

  private final PodRun run;
  private final PodFactory.Contents contents;
  private final JobNamespace space;
  private String fullQuota = "another job waits for it";

  PodLauncher(PodRun run, PodFactory.Contents contents) {
    this.run = run;
    this.contents = contents;
    space = run.tools.space();
  }

  /** Makes what is missing. It says why the run cannot be launched, if it cannot. */
  Optional<RunEnd> launch(Run order, Instant now) {
    if (order.getStop()) {
      run.tools.quota().leave(run.id);
      return Optional.empty();
    }
    if (order.hasLaunch() && !run.notes.containsKey(JobNamespace.MADE)) {
      Optional<RunEnd> refusal =
          problem(order.getLaunch()).map(PodFacts::unlaunched).or(() -> create(order));
      if (refusal.isPresent() || !run.notes.containsKey(JobNamespace.MADE)) {
        return refusal.or(
            () ->
                Optional.of(lackOfQuota())
                    .filter(
                        _ ->
                            run.deadlines.hasLasted(
                                "quota", run.tools.settings().startTimeout(), now)));
      }
      run.tools.quota().leave(run.id);
    }
    IntStream.range(0, order.getSharesCount())
        .forEach(
            rank ->
                run.pods.computeIfAbsent(
                    rank, _ -> PodFacts.missing(rank, order.getShares(rank).getNode())));
    return Optional.empty();
  }

  private Optional<String> problem(Launch launch) {
    if (!launch.hasContainers()) {
      return Optional.of(
          "The partition %s no longer runs containers. Submit the job again."
              .formatted(launch.getJob().getPartition()));
    }
    return launch.getUser().getUid() == 0
        ? Optional.of(
            "No uid is on record for %s, so pods cannot run. Ask an administrator for a User with one."
                .formatted(launch.getJob().getOwner()))
        : contents.problem();
  }

  private Optional<RunEnd> create(Run order) {
    if (!run.tools.quota().mayMakePods(run.id)) {
      return run.pods.isEmpty() ? Optional.empty() : Optional.of(lackOfQuota());
    }
    try {
      String name = order.getLaunch().getContainers().getPodTemplate();
      Optional<PodTemplateSpec> template =
          name.isEmpty()
              ? Optional.of(new PodTemplateSpec())
              : space.template(name).map(PodTemplate::getTemplate);
      if (template.isEmpty()) {
        return Optional.of(
            PodFacts.unlaunched(
                "The PodTemplate %s of the partition %s is missing. Tell an administrator."
                    .formatted(name, order.getLaunch().getJob().getPartition())));
      }
      space.requireLead();
      Secret record = space.create(contents.fill(RunSecret.of(order), order).build());
      boolean made = record.getMetadata().getAnnotations().containsKey(JobNamespace.MADE);
      PodFactory factory =
          new PodFactory(
              order, template.get(), record, run.tools.settings().gpuResource(), contents);
      if (made) {
        space.podsOf(run.id).forEach(this::add);
      }
      run.recall(record.getMetadata().getAnnotations());
      if (!made) {
        IntStream.range(0, order.getSharesCount())
            .filter(rank -> !run.pods.containsKey(rank))
            .forEach(rank -> add(space.create(factory.pod(rank))));
        run.note(JobNamespace.MADE, "true");
      }
      return Optional.empty();
    } catch (KubernetesClientException e) {
      if (!REFUSALS.contains(e.getCode())) {
        throw e;
      }
      return refused(
          order,
          PodFacts.words(
              null, e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage()));
    }
  }

  private Optional<RunEnd> refused(Run order, String why) {
    boolean alike =
        order.getSharesList().stream().map(NodeShare::getResources).distinct().count() == 1;
    if (!FullQuota.isForNow(why, alike && why.startsWith("pods") ? order.getSharesCount() : 1)) {
      return Optional.of(PodFacts.unlaunched("Kubernetes refused it: " + why));
    }
    fullQuota = why;
    return run.pods.isEmpty() || run.tools.quota().mayWaitWithPods(run.id)
        ? Optional.empty()
        : Optional.of(lackOfQuota());
  }

  private RunEnd lackOfQuota() {
    return PodFacts.died(
        "The quota of the namespace of jobs had no room for it (%s).".formatted(fullQuota));
  }

  private void add(Pod pod) {
    run.pods.putIfAbsent(PodFacts.rank(pod), PodFacts.of(pod));
  }
}
