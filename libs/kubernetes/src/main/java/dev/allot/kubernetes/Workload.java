package dev.allot.kubernetes;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Job or a JobSet that is labelled for Allot, with the names by which Allot marks it. */
public record Workload(GenericKubernetesResource object) {
  /** The label that gives it to Allot. */
  public static final String PARTITION = "allot.dev/partition";

  /** An annotation with its job's id. */
  public static final String JOB = "allot.dev/job";

  /** The label that tells its pods from all others, and the gate at which they wait for a node. */
  public static final String PODS = "allot.dev/workload";

  /**
   * An annotation of the object and a label of its pods: the run that they were last let go for.
   */
  public static final String RUN = "allot.dev/run";

  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  /**
   * Pods that are alike.
   *
   * @param path of their template in the object, as a JSON pointer
   * @param count how many of them run at once
   */
  public record PodSet(String path, PodTemplateSpec template, long count) {}

  /** As in a job's field {@code workload}. */
  public String reference() {
    return object.getKind()
        + "/"
        + object.getMetadata().getNamespace()
        + "/"
        + object.getMetadata().getName();
  }

  public String annotation(String key) {
    return object.getMetadata().getAnnotations().getOrDefault(key, "");
  }

  public boolean isSuspended() {
    return Objects.equals(object.get("spec", "suspend"), true);
  }

  public boolean isDeleted() {
    return object.getMetadata().getDeletionTimestamp() != null;
  }

  /** The value of its pods' label {@link #PODS}. Empty if it was not labelled when it was made. */
  public Optional<String> podLabel() {
    return podSets().stream()
        .findFirst()
        .map(set -> set.template().getMetadata())
        .map(about -> about.getLabels().get(PODS));
  }

  public List<PodSet> podSets() {
    if (!(object.get("spec", "replicatedJobs") instanceof List<?> jobs)) {
      return List.of(podSet("/spec", object.get("spec"), 1));
    }
    return IntStream.range(0, jobs.size())
        .mapToObj(
            index ->
                podSet(
                    "/spec/replicatedJobs/" + index + "/template/spec",
                    object.get("spec", "replicatedJobs", index, "template", "spec"),
                    object.get("spec", "replicatedJobs", index, "replicas")
                            instanceof Number replicas
                        ? replicas.longValue()
                        : 1))
        .toList();
  }

  /** The condition that says that it has succeeded or failed, once it has. */
  public Optional<JobCondition> result() {
    return !(object.get("status", "conditions") instanceof List<?> conditions)
        ? Optional.empty()
        : conditions.stream()
            .map(one -> JSON.convertValue(one, JobCondition.class))
            .filter(
                one -> "True".equals(one.getStatus()) && one.getType().matches("Completed?|Failed"))
            .findFirst();
  }

  private static PodSet podSet(String path, @Nullable Object given, long replicas) {
    JobSpec spec = given == null ? new JobSpec() : JSON.convertValue(given, JobSpec.class);
    int parallelism = Objects.requireNonNullElse(spec.getParallelism(), 1);
    return new PodSet(
        path + "/template",
        new PodTemplateSpecBuilder(spec.getTemplate()).editOrNewSpec().endSpec().build(),
        replicas
            * Math.min(
                parallelism, Objects.requireNonNullElse(spec.getCompletions(), parallelism)));
  }
}
