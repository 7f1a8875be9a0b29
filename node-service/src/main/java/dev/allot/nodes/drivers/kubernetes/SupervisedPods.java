package dev.allot.nodes.drivers.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.NodeShare;
import dev.allot.platform.auth.tls.PeerInterceptor;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Pods whose container runs Allot's agent, which an init container copies in from Allot's own
 * image. Each pod goes by the name of its node, as the job's variables do.
 */
record SupervisedPods(KubernetesSettings settings, Supplier<String> authorities)
    implements PodFactory.Contents {
  private static final String HOME = "/opt/allot";
  private static final String VOLUME = "allot-programs";
  private static final int SECRET_BYTES = 32;
  private static final long USUAL_GRACE_SECONDS = 30;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** A pod's agent adds its rank to the run's token. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "("
              + PeerInterceptor.RUN_TOKEN
              + "(\\d{1,18})\\.(\\d{1,9})\\.\\p{XDigit}+)\\.(\\d{1,9})");

  /** The pod that a token claims to be of. */
  record Claim(RunId run, int rank, String hash) {
    static Optional<Claim> of(String token) {
      Matcher parts = TOKEN.matcher(token);
      return parts.matches()
          ? Optional.of(
              new Claim(
                  RunId.newBuilder()
                      .setJob(Long.parseLong(parts.group(2)))
                      .setAttempt(Integer.parseInt(parts.group(3)))
                      .build(),
                  Integer.parseInt(parts.group(4)),
                  SupervisedPods.hash(parts.group(1))))
          : Optional.empty();
    }
  }

  static String hostsLine(PodFacts pod) {
    return pod.address() + " " + pod.node() + " " + hostname(pod.node());
  }

  @Override
  public Optional<String> problem() {
    return Optional.of(
            "The node service needs the settings allot.kubernetes.agent-image and node-service to run this partition's jobs. Tell an administrator.")
        .filter(_ -> settings.agentImage().isEmpty() || settings.nodeService().isEmpty());
  }

  @Override
  public SecretBuilder fill(SecretBuilder secret, Run run) {
    byte[] random = new byte[SECRET_BYTES];
    RANDOM.nextBytes(random);
    String token =
        PeerInterceptor.RUN_TOKEN
            + run.getId().getJob()
            + "."
            + run.getId().getAttempt()
            + "."
            + HexFormat.of().formatHex(random);
    return secret
        .editMetadata()
        .addToAnnotations(JobNamespace.AGENT_TOKEN, hash(token))
        .endMetadata()
        .addToStringData("agent-token", token)
        .addToStringData("authorities", authorities.get());
  }

  @Override
  public void fill(PodSpecBuilder pod, ContainerBuilder job, Run run, int rank) {
    NodeShare share = run.getShares(rank);
    if (share.getResources().getMemoryMib() > 0) {
      job.editResources()
          .addToLimits(
              "memory",
              new Quantity(
                  share.getResources().getMemoryMib()
                      + settings.supervisorMemory().toMegabytes()
                      + "Mi"))
          .endResources();
    }
    pod.withHostname(hostname(share.getNode()))
        .withSubdomain(null)
        .addNewVolume()
        .withName(VOLUME)
        .withNewEmptyDir()
        .endEmptyDir()
        .endVolume()
        .addToInitContainers(installer(job));
    PodFactory.provide(pod, job, "allot-tmp", "/tmp");
    job.withCommand(HOME + "/libexec/supervise")
        .withArgs(
            "--node=" + share.getNode(),
            "--rank=" + rank,
            "--node-service=" + settings.nodeService(),
            "--files=" + PodFactory.FILES,
            "--state=" + HOME + "/state",
            "--address=$(ALLOT_POD_ADDRESS)",
            "--cpus=" + share.getResources().getCpus(),
            "--gpus=" + share.getResources().getGpus(),
            "--kill-grace="
                + Objects.requireNonNullElse(
                    pod.getTerminationGracePeriodSeconds(), USUAL_GRACE_SECONDS))
        .addNewEnv()
        .withName("ALLOT_POD_ADDRESS")
        .withNewValueFrom()
        .withNewFieldRef()
        .withFieldPath("status.podIP")
        .endFieldRef()
        .endValueFrom()
        .endEnv()
        .addNewVolumeMount()
        .withName(VOLUME)
        .withMountPath(HOME)
        .endVolumeMount();
    if (!PodFactory.covers(job, "/etc/hosts")) {
      job.addNewVolumeMount()
          .withName(VOLUME)
          .withMountPath("/etc/hosts")
          .withSubPath("state/hosts")
          .endVolumeMount();
    }
  }

  /** With the job's own CPUs and memory it adds nothing to what the pod requests. */
  private Container installer(ContainerBuilder job) {
    ResourceRequirements resources = job.buildResources();
    Predicate<String> basic = Set.of("cpu", "memory")::contains;
    return new ContainerBuilder()
        .withName(JobNamespace.INSTALLER)
        .withImage(settings.agentImage())
        .withCommand(HOME + "/pod/install", "/programs")
        .withSecurityContext(job.buildSecurityContext())
        .withNewResources()
        .withRequests(Maps.filterKeys(resources.getRequests(), basic::test))
        .withLimits(Maps.filterKeys(resources.getLimits(), basic::test))
        .endResources()
        .addNewVolumeMount()
        .withName(VOLUME)
        .withMountPath("/programs")
        .endVolumeMount()
        .build();
  }

  private static String hostname(String node) {
    return node.split("\\.", 2)[0];
  }

  private static String hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }
}
