package dev.allot.nodes.drivers.kubernetes;

import dev.allot.api.internal.v1.Run;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.User;
import dev.allot.kubernetes.NodeFit;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Builds a run's pods from its partition's pod template. A user decides only the image and the
 * amounts of resources.
 */
record PodFactory(
    Run run, PodTemplateSpec template, Secret owner, String gpuResource, Contents contents) {
  static final String FILES = "/allot/run";
  private static final int READ_AND_RUN = 0b101_101_101;

  /** What the pods of one {@link RunStyle} run. */
  interface Contents {
    /** Why no such pod can be made, as a sentence. */
    default Optional<String> problem() {
      return Optional.empty();
    }

    SecretBuilder fill(SecretBuilder secret, Run run);

    /** The job's container is added to the pod afterwards. */
    void fill(PodSpecBuilder pod, ContainerBuilder job, Run run, int rank);
  }

  Pod pod(int rank) {
    PodSpec given = Objects.requireNonNullElseGet(template.getSpec(), PodSpec::new);
    ObjectMeta about = Objects.requireNonNullElseGet(template.getMetadata(), ObjectMeta::new);
    User user = run.getLaunch().getUser();
    String node = run.getShares(rank).getNode();
    List<Container> containers =
        new ArrayList<>(
            given.getContainers().isEmpty() ? List.of(new Container()) : given.getContainers());
    PodSpecBuilder spec = spec(NodeFit.pin(given, node), user);
    ContainerBuilder job = container(containers.getFirst(), rank);
    job.addNewVolumeMount()
        .withName("allot-run")
        .withMountPath(FILES)
        .withReadOnly(true)
        .endVolumeMount();
    if (!covers(job, "/etc/passwd")) {
      job.addNewVolumeMount()
          .withName("allot-run")
          .withMountPath("/etc/passwd")
          .withSubPath(RunSecret.PASSWD)
          .withReadOnly(true)
          .endVolumeMount();
    }
    provide(spec, job, "allot-home", RunSecret.home(user));
    contents.fill(spec, job, run, rank);
    containers.set(0, job.build());
    return new PodBuilder()
        .withNewMetadata()
        .withName(JobNamespace.name(run.getId(), rank))
        .addToLabels(about.getLabels())
        .addToLabels(JobNamespace.labels(run.getId()))
        .addToLabels(JobNamespace.RANK, Integer.toString(rank))
        .addToAnnotations("karpenter.sh/do-not-disrupt", "true")
        .addToAnnotations("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")
        .addToAnnotations(about.getAnnotations())
        .addToAnnotations("allot.dev/owner", user.getName())
        .addToAnnotations(JobNamespace.NODE, node)
        // With a controller, kubectl drain evicts it without --force.
        .addNewOwnerReference()
        .withApiVersion("v1")
        .withKind("Secret")
        .withName(owner.getMetadata().getName())
        .withUid(owner.getMetadata().getUid())
        .withController(true)
        .endOwnerReference()
        .endMetadata()
        .withSpec(spec.withContainers(containers).build())
        .build();
  }

  /** Gives the job an empty folder at a path, unless a volume of the template has that. */
  static void provide(PodSpecBuilder pod, ContainerBuilder job, String name, String path) {
    if (!covers(job, path)) {
      pod.addNewVolume().withName(name).withNewEmptyDir().endEmptyDir().endVolume();
      job.addNewVolumeMount().withName(name).withMountPath(path).endVolumeMount();
    }
  }

  static boolean covers(ContainerBuilder job, String path) {
    return job.hasMatchingVolumeMount(mount -> Path.of(path).startsWith(mount.getMountPath()));
  }

  /** A kubelet expands $(NAME) in a value. */
  static EnvVar variable(String name, String value) {
    return new EnvVarBuilder().withName(name).withValue(value.replace("$", "$$")).build();
  }

  private PodSpecBuilder spec(PodSpec given, User user) {
    PodSecurityContextBuilder security =
        new PodSecurityContextBuilder(given.getSecurityContext())
            .withRunAsNonRoot(true)
            .withRunAsUser((long) user.getUid())
            .withRunAsGroup(RunSecret.gid(user))
            .addAllToSupplementalGroups(
                user.getGroupsList().stream().map(Integer::longValue).toList());
    if (!security.hasSeccompProfile()) {
      security.withNewSeccompProfile().withType("RuntimeDefault").endSeccompProfile();
    }
    PodSpecBuilder spec =
        new PodSpecBuilder(given)
            .withSecurityContext(security.build())
            .withNodeName(null)
            .withRestartPolicy("Never")
            .withEnableServiceLinks(false)
            .withAutomountServiceAccountToken(
                Objects.requireNonNullElse(given.getAutomountServiceAccountToken(), false))
            // As process 1, the job's first process would have to reap orphans.
            .withShareProcessNamespace(!Objects.equals(given.getHostPID(), true))
            .addNewVolume()
            .withName("allot-run")
            .withNewSecret()
            .withSecretName(owner.getMetadata().getName())
            .withDefaultMode(READ_AND_RUN)
            .endSecret()
            .endVolume();
    // Allot's own rule for silent nodes decides when a job is given up.
    for (String taint : List.of("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")) {
      if (!spec.hasMatchingToleration(one -> taint.equals(one.getKey()))) {
        spec.addNewToleration()
            .withKey(taint)
            .withOperator("Exists")
            .withEffect("NoExecute")
            .endToleration();
      }
    }
    return spec;
  }

  private ContainerBuilder container(Container given, int rank) {
    Quantities held = run.getShares(rank).getResources();
    Map<String, Quantity> amounts = new HashMap<>();
    amounts.put("cpu", new Quantity(Integer.toString(held.getCpus())));
    if (held.getMemoryMib() > 0) {
      amounts.put("memory", new Quantity(held.getMemoryMib() + "Mi"));
    }
    if (held.getGpus() > 0) {
      amounts.put(gpuResource, new Quantity(Integer.toString(held.getGpus())));
    }
    SecurityContextBuilder security =
        new SecurityContextBuilder(given.getSecurityContext())
            .withRunAsUser(null)
            .withRunAsGroup(null)
            .withRunAsNonRoot(null)
            .withPrivileged(null)
            .withAllowPrivilegeEscalation(false)
            .editOrNewCapabilities()
            .withDrop("ALL")
            .endCapabilities();
    User user = run.getLaunch().getUser();
    ContainerBuilder container =
        new ContainerBuilder(given)
            .withName(JobNamespace.CONTAINER)
            .withImage(run.getLaunch().getContainers().getImage())
            .withArgs(List.of())
            .withSecurityContext(security.build())
            .withResources(
                new ResourceRequirementsBuilder(given.getResources())
                    .addToRequests(amounts)
                    .addToLimits(amounts)
                    .build())
            .addToEnv(variable("USER", user.getName()));
    if (!container.hasMatchingEnv(one -> one.getName().equals("HOME"))) {
      container.addToEnv(variable("HOME", RunSecret.home(user)));
    }
    // The device plugin chooses the GPUs, and an image may ask for all of a node's by default.
    return held.getGpus() == 0
        ? container.addToEnv(variable("NVIDIA_VISIBLE_DEVICES", "void"))
        : container;
  }
}
