package dev.allot.nodes.drivers.kubernetes;

import dev.allot.platform.errors.SettingException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code allot.kubernetes}.
 *
 * @param namespace where jobs' pods go; the driver is off without it
 * @param nodeSelector a label selector of the nodes to use; when empty, all but those that are
 *     tainted as the control plane
 * @param topologyLabels the labels that say where a node is, from the widest to the narrowest
 * @param gpuResource the extended resource that counts GPUs
 * @param gpuTypeLabel the label that names a node's type of GPU
 * @param startTimeout how long a job's pods may take to start
 * @param pullTimeout how long pulling an image may keep failing
 * @param scheduleTimeout how long a node may lack room for a pod before its job is requeued
 * @param agentImage the image from which a pod gets its supervisor
 * @param nodeService HOST:PORT, as pods reach this service
 * @param supervisorMemory what is added to the limit of a pod that has a supervisor
 * @param keepLogs how long the logs of pods are kept
 */
@ConfigurationProperties(prefix = "allot.kubernetes", ignoreUnknownFields = false)
public record KubernetesSettings(
    @Nullable String namespace,
    @DefaultValue("") String nodeSelector,
    @DefaultValue({"topology.kubernetes.io/zone", "allot.dev/spine", "allot.dev/switch"})
        List<String> topologyLabels,
    @DefaultValue("nvidia.com/gpu") String gpuResource,
    @DefaultValue("nvidia.com/gpu.product") String gpuTypeLabel,
    @DefaultValue("30m") Duration startTimeout,
    @DefaultValue("60s") Duration pullTimeout,
    @DefaultValue("60s") Duration scheduleTimeout,
    @DefaultValue("") String agentImage,
    @DefaultValue("") String nodeService,
    @DefaultValue("256MB") DataSize supervisorMemory,
    @DefaultValue("30d") Duration keepLogs) {
  private static final int MAX_LEVELS = 15;

  public KubernetesSettings {
    if (topologyLabels.size() > MAX_LEVELS) {
      throw new SettingException(
          "allot.kubernetes.topology-labels is too long.", "Give at most 15 labels.");
    }
    if (Stream.of(startTimeout, pullTimeout, scheduleTimeout, keepLogs)
        .anyMatch(time -> time.toSeconds() < 1)) {
      throw new SettingException(
          "A time under allot.kubernetes is under a second.",
          "Give it with its unit, as in 60s or 30d.");
    }
  }
}
