package dev.allot.nodes.drivers.kubernetes;

import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Knows which pods have names in the cluster's DNS, from the endpoints that the DNS is made of. A
 * name that is asked for too early is remembered as missing.
 */
final class PeerNames {
  private final Map<String, Set<String>> bySlice = new ConcurrentHashMap<>();

  KubernetesDriver.Opening opening(KubernetesClient client, Informers informers, String namespace) {
    return () ->
        informers.open(
            client
                .resources(EndpointSlice.class)
                .inNamespace(namespace)
                .withLabel("kubernetes.io/service-name", JobNamespace.SUBDOMAIN),
            EndpointSlice.class,
            slice ->
                bySlice.put(
                    slice.getMetadata().getName(),
                    Stream.ofNullable(slice.getEndpoints())
                        .flatMap(List::stream)
                        .map(Endpoint::getHostname)
                        .filter(Objects::nonNull)
                        .collect(Collectors.toSet())),
            slice -> bySlice.remove(slice.getMetadata().getName()));
  }

  boolean has(String pod) {
    return bySlice.values().stream().anyMatch(names -> names.contains(pod));
  }
}
