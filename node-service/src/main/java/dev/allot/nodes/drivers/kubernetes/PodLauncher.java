package dev.allot.nodes.drivers.kubernetes;

import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Creates a run's secret and its pods. Calling it again creates only what is missing. */
record PodLauncher(JobNamespace space, KubernetesSettings settings) {
  /** With these the API server refuses what it would refuse again. */
  private static final Set<Integer> REFUSALS = Set.of(400, 403, 404, 413, 422);

  /** Returns why the run cannot be launched, if it cannot, and throws if it may be tried again. */
  Optional<RunEnd> launch(Run run, Consumer<Pod> made) {
    Launch launch = run.getLaunch();
    String partition = launch.getJob().getPartition();
    if (!launch.hasContainers()) {
      return refuse(
          "The partition %s no longer runs containers. Submit the job again.".formatted(partition));
    }
    if (launch.getUser().getUid() == 0) {
      return refuse(
          "No uid is on record for %s, so pods cannot run. Ask an administrator for a User with one."
              .formatted(launch.getJob().getOwner()));
    }
    try {
      String name = launch.getContainers().getPodTemplate();
      Optional<PodTemplateSpec> template =
          name.isEmpty()
              ? Optional.of(new PodTemplateSpec())
              : space.template(name).map(PodTemplate::getTemplate);
      if (template.isEmpty()) {
        return refuse(
            "The PodTemplate %s of the partition %s is missing. Tell an administrator."
                .formatted(name, partition));
      }
      space.requireLead();
      Secret record = space.create(RunSecret.of(run));
      if (!record.getMetadata().getAnnotations().containsKey(JobNamespace.MADE)) {
        PodFactory maker = new PodFactory(run, template.get(), record, settings.gpuResource());
        IntStream.range(0, run.getSharesCount())
            .forEach(rank -> made.accept(space.create(maker.pod(rank))));
        space.note(run.getId(), JobNamespace.MADE, "true");
      } else {
        space.podsOf(run.getId()).forEach(made);
      }
      return Optional.empty();
    } catch (KubernetesClientException e) {
      if (!REFUSALS.contains(e.getCode())) {
        throw e;
      }
      return refuse(
          "Kubernetes refused it: "
              + PodFacts.words(
                  null, e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage()));
    }
  }

  private static Optional<RunEnd> refuse(String message) {
    return Optional.of(PodFacts.unlaunched(message));
  }
}
