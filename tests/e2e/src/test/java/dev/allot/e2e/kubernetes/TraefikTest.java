package dev.allot.e2e.kubernetes;

import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.WatchJobsRequest;
import dev.allot.e2e.rig.Child;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The chart's Ingresses and routes, served by a real Traefik that reads them from the API server.
 */
@Tag("kubelets")
class TraefikTest {
  private final Release release = Release.onGuests();
  private final ApiServer server = release.server;

  @Test
  void anIngressCarriesTheApiItsEventsAndGrpc() throws Exception {
    server.define(
        "traefik.io",
        "v1alpha1",
        "Namespaced",
        "IngressRoute",
        "IngressRouteTCP",
        "IngressRouteUDP",
        "Middleware",
        "MiddlewareTCP",
        "ServersTransport",
        "ServersTransportTCP",
        "TLSOption",
        "TLSStore",
        "TraefikService");
    upgrade(
        "ingress.rest.enabled=true,ingress.rest.host=localhost,ingress.grpc.enabled=true,ingress.grpc.host=grpc.example.org");
    callThrough("--providers.kubernetesingress --providers.kubernetescrd");
  }

  @Test
  void soDoesAGateway() throws Exception {
    String group = "gateway.networking.k8s.io";
    server.define(group, "v1", "Cluster", "GatewayClass");
    server.define(
        group,
        "v1",
        "Namespaced",
        "Gateway",
        "HTTPRoute",
        "GRPCRoute",
        "TLSRoute",
        "BackendTLSPolicy");
    server.define(group, "v1beta1", "Namespaced", "ReferenceGrant");
    server.apply(
        """
        {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: traefik}, spec: {controllerName: traefik.io/gateway-controller}}
        ---
        {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: web}, spec: {gatewayClassName: traefik,
          listeners: [{name: web, port: 8000, protocol: HTTP, allowedRoutes: {namespaces: {from: Same}}}]}}
        """);
    upgrade(
        "gateway.restHost=localhost,gateway.grpcHost=grpc.example.org,gateway.parentRefs[0].name=web");
    callThrough("--providers.kubernetesgateway");
  }

  private void upgrade(String settings) throws IOException {
    server.shell("helm upgrade allot $CHART " + release.values + " --set '" + settings + "'");
  }

  private void callThrough(String providers) throws Exception {
    Child traefik =
        server.start(
            "traefik --global.checknewversion=false --global.sendanonymoususage=false --log.level=INFO --entrypoints.web.address=127.0.0.1:8000 "
                + providers);
    ManagedChannel channel =
        Grpc.newChannelBuilder("127.0.0.1:8000", InsecureChannelCredentials.create())
            .overrideAuthority("grpc.example.org")
            .build();
    try {
      Client client = new Client("http://localhost:8000", channel, release.admin.token());
      await()
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThat(client.http("GET", "/v1/partitions", "").body())
                      .as(traefik.output())
                      .contains("bare"));
      String cursor = client.json("GET jobs", "").get("watchCursor").asString();
      HttpRequest watch =
          HttpRequest.newBuilder(URI.create(client.url() + "/v1/jobs:watch?cursor=" + cursor))
              .header("Authorization", "Bearer " + client.token())
              .header("Accept", "text/event-stream")
              .timeout(Waiting.PATIENCE)
              .build();
      try (Stream<String> events =
          client.web().send(watch, HttpResponse.BodyHandlers.ofLines()).body()) {
        Iterator<JobEvent> stream =
            client.jobs().watchJobs(WatchJobsRequest.newBuilder().setCursor(cursor).build());
        String id =
            client.submit(SubmitJobRequest.newBuilder().setScript("#!/bin/sh").setHold(true));
        assertThat(Streams.stream(stream).map(JobEvent::getJobId).anyMatch(id::equals)).isTrue();
        assertThat(events.anyMatch(line -> line.matches(".*\"jobId\": ?\"" + id + "\".*")))
            .isTrue();
        client.call("POST", "jobs/" + id + ":cancel", "{}");
      }
    } finally {
      channel.shutdownNow();
      traefik.kill();
    }
  }
}
