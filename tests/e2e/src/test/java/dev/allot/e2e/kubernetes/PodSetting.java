package dev.allot.e2e.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a kubelet gives a pod's containers: variables, arguments and the files of volumes. */
record PodSetting(ApiServer server, Pod pod, Path folder) {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\((\\w+)\\)");

  static PodSetting of(ApiServer server, Pod pod) throws IOException {
    PodSetting setting =
        new PodSetting(
            server, pod, Files.createTempDirectory(server.folder, pod.getMetadata().getName()));
    for (Volume volume : pod.getSpec().getVolumes()) {
      setting.fill(volume);
    }
    return setting;
  }

  Map<String, String> environment(Container container) {
    Map<String, String> variables =
        new LinkedHashMap<>(
            Map.of(
                "KUBERNETES_SERVICE_HOST",
                server.address,
                "KUBERNETES_SERVICE_PORT",
                "" + ApiServer.PORT));
    for (EnvVar variable : container.getEnv()) {
      if (variable.getValueFrom() == null) {
        variables.put(
            variable.getName(), expand(Objects.toString(variable.getValue(), ""), variables));
      } else if (variable.getValueFrom().getSecretKeyRef() != null) {
        variables.put(
            variable.getName(),
            secret(variable.getValueFrom().getSecretKeyRef().getName())
                .get(variable.getValueFrom().getSecretKeyRef().getKey()));
      } else {
        assertThat(variable.getValueFrom().getFieldRef().getFieldPath()).isEqualTo("status.podIP");
        variables.put(variable.getName(), "127.0.0.1");
      }
    }
    return variables;
  }

  /** By the path in the container. */
  Map<String, Path> mounts(Container container) {
    return container.getVolumeMounts().stream()
        .filter(mount -> mount.getSubPath() == null)
        .collect(
            Collectors.toMap(VolumeMount::getMountPath, mount -> folder.resolve(mount.getName())));
  }

  static String expand(String text, Map<String, String> variables) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null
                        ? "$"
                        : variables.getOrDefault(found.group(1), found.group())));
  }

  Map<String, String> secret(String name) {
    Map<String, String> data =
        new HashMap<>(
            server
                .client
                .secrets()
                .inNamespace(pod.getMetadata().getNamespace())
                .withName(name)
                .require()
                .getData());
    data.replaceAll((_, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
    return data;
  }

  private void fill(Volume volume) throws IOException {
    Path files = Files.createDirectory(folder.resolve(volume.getName()));
    Files.setPosixFilePermissions(files, PosixFilePermissions.fromString("rwxrwxrwx"));
    Map<String, String> contents = new HashMap<>();
    if (volume.getSecret() != null) {
      contents.putAll(secret(volume.getSecret().getSecretName()));
      if (!volume.getSecret().getItems().isEmpty()) {
        contents
            .keySet()
            .retainAll(volume.getSecret().getItems().stream().map(KeyToPath::getKey).toList());
      }
    } else if (volume.getProjected() != null) {
      contents.put(
          "token", server.shell("kubectl create token " + pod.getSpec().getServiceAccountName()));
      contents.put("ca.crt", Files.readString(server.certificate()));
      contents.put("namespace", pod.getMetadata().getNamespace());
    }
    for (Map.Entry<String, String> file : contents.entrySet()) {
      Files.setPosixFilePermissions(
          Files.writeString(files.resolve(file.getKey()), file.getValue()),
          PosixFilePermissions.fromString("r-xr-xr-x"));
    }
  }
}
