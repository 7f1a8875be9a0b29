package dev.allot.nodes.drivers.kubernetes;

import dev.allot.api.internal.v1.Run;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.User;
import dev.allot.slurm.launch.JobEnvironment;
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
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * Builds a run's pods from its partition's pod template. A user decides only the image and the
 * amounts of resources.
 */
record PodFactory(Run run, PodTemplateSpec template, Secret owner, String gpuResource) {
  private static final String FILES = "/allot/run";
  private static final int READ_AND_RUN = 0b101_101_101;

  /** Linux takes at most 128 KiB in one variable. */
  private static final int MOST_PEERS_IN_VARIABLE = 2000;

  Pod pod(int rank) {
    PodSpec given = Objects.requireNonNullElseGet(template.getSpec(), PodSpec::new);
    ObjectMeta about = Objects.requireNonNullElseGet(template.getMetadata(), ObjectMeta::new);
    User user = run.getLaunch().getUser();
    String name = JobNamespace.name(run.getId(), rank);
    List<Container> containers =
        new ArrayList<>(
            given.getContainers().isEmpty() ? List.of(new Container()) : given.getContainers());
    containers.set(0, container(containers.getFirst(), rank));
    PodSecurityContextBuilder security =
        new PodSecurityContextBuilder(given.getSecurityContext())
            .withRunAsNonRoot(true)
            .withRunAsUser((long) user.getUid())
            .withRunAsGroup((long) (user.getGid() == 0 ? user.getUid() : user.getGid()))
            .addAllToSupplementalGroups(
                user.getGroupsList().stream().map(Integer::longValue).toList());
    if (!security.hasSeccompProfile()) {
      security.withNewSeccompProfile().withType("RuntimeDefault").endSeccompProfile();
    }
    PodSpecBuilder spec =
        new PodSpecBuilder(given)
            .withContainers(containers)
            .withSecurityContext(security.build())
            .withNodeName(run.getShares(rank).getNode())
            .withHostname(name)
            .withSubdomain(JobNamespace.SUBDOMAIN)
            .withRestartPolicy("Never")
            .withEnableServiceLinks(false)
            .withAutomountServiceAccountToken(
                Objects.requireNonNullElse(given.getAutomountServiceAccountToken(), false))
            // As process 1, a script would ignore TERM.
            .withShareProcessNamespace(!Objects.equals(given.getHostPID(), true))
            .addToVolumes(
                new VolumeBuilder()
                    .withName("allot-run")
                    .withNewSecret()
                    .withSecretName(owner.getMetadata().getName())
                    .withDefaultMode(READ_AND_RUN)
                    .endSecret()
                    .build());
    if (run.getSharesCount() > 1) {
      spec.addToVolumes(
          new VolumeBuilder()
              .withName("allot-gate")
              .withNewDownwardAPI()
              .addNewItem()
              .withPath("go")
              .withNewFieldRef()
              .withFieldPath("metadata.annotations['" + JobNamespace.GO + "']")
              .endFieldRef()
              .endItem()
              .endDownwardAPI()
              .build());
    }
    return new PodBuilder()
        .withNewMetadata()
        .withName(name)
        .addToLabels(about.getLabels())
        .addToLabels(JobNamespace.labels(run.getId()))
        .addToLabels(JobNamespace.RANK, Integer.toString(rank))
        .addToAnnotations(about.getAnnotations())
        .addToAnnotations("allot.dev/owner", user.getName())
        // With a controller, kubectl drain evicts it without --force.
        .addNewOwnerReference()
        .withApiVersion("v1")
        .withKind("Secret")
        .withName(owner.getMetadata().getName())
        .withUid(owner.getMetadata().getUid())
        .withController(true)
        .endOwnerReference()
        .endMetadata()
        .withSpec(spec.build())
        .build();
  }

  private Container container(Container given, int rank) {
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
    ContainerBuilder container =
        new ContainerBuilder(given)
            .withName(JobNamespace.CONTAINER)
            .withImage(run.getLaunch().getContainers().getImage())
            .withCommand("/bin/sh", FILES + "/" + RunSecret.START)
            .withArgs(List.of())
            .withSecurityContext(security.build())
            .withResources(
                new ResourceRequirementsBuilder(given.getResources())
                    .addToRequests(amounts)
                    .addToLimits(amounts)
                    .build())
            .addAllToEnv(variables(rank))
            .addToVolumeMounts(
                new VolumeMountBuilder()
                    .withName("allot-run")
                    .withMountPath(FILES)
                    .withReadOnly(true)
                    .build());
    if (run.getSharesCount() > 1) {
      container.addToVolumeMounts(
          new VolumeMountBuilder()
              .withName("allot-gate")
              .withMountPath("/allot/gate")
              .withReadOnly(true)
              .build());
    }
    return container.build();
  }

  private List<EnvVar> variables(int rank) {
    SortedMap<String, String> plain =
        JobEnvironment.of(run.getLaunch(), run.getShares(rank).getNode());
    plain.putAll(run.getLaunch().getAccessMap());
    // The device plugin chooses the GPUs, and an image may ask for all of a node's by default.
    plain
        .keySet()
        .removeAll(Set.of("HOSTNAME", "CUDA_VISIBLE_DEVICES", "SLURM_JOB_GPUS", RunSecret.TOKEN));
    if (run.getShares(rank).getResources().getGpus() == 0) {
      plain.put("NVIDIA_VISIBLE_DEVICES", "void");
    }
    Stream.of("ALLOT_RANK", "SLURM_NODEID", "SLURM_PROCID")
        .forEach(name -> plain.put(name, Integer.toString(rank)));
    plain.put("ALLOT_SIZE", Integer.toString(run.getSharesCount()));
    plain.put("ALLOT_HEAD", RunSecret.address(run.getId(), 0));
    plain.put("ALLOT_PEERS_FILE", FILES + "/" + RunSecret.PEERS);
    plain.put("USER", run.getLaunch().getUser().getName());
    List<EnvVar> variables = new ArrayList<>();
    // A kubelet expands $(NAME) in a value.
    plain.forEach(
        (name, value) ->
            variables.add(
                new EnvVarBuilder().withName(name).withValue(value.replace("$", "$$")).build()));
    variables.add(secret(RunSecret.TOKEN, RunSecret.TOKEN));
    if (run.getSharesCount() <= MOST_PEERS_IN_VARIABLE) {
      variables.add(secret("ALLOT_PEERS", RunSecret.PEERS));
    }
    return variables;
  }

  private EnvVar secret(String name, String key) {
    return new EnvVarBuilder()
        .withName(name)
        .withNewValueFrom()
        .withNewSecretKeyRef()
        .withName(owner.getMetadata().getName())
        .withKey(key)
        .endSecretKeyRef()
        .endValueFrom()
        .build();
  }
}
