package dev.allot.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.allot.client.ClientException;
import dev.allot.kubernetes.Changes;
import dev.allot.kubernetes.Workload;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionRequest;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionResponseBuilder;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReview;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReviewBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ServiceReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Admits a labelled Job or JobSet as it is made: suspended, and with a gate at which each of its
 * pods waits for its node. One that can never be a job is refused.
 */
record WorkloadWebhook(KubernetesClient client, WorkloadRequests requests) {
  private static final int PORT = 6834;
  private static final int MAX_BYTES = 8 << 20;

  /** Serves under a new certificate, and has the API server trust that. */
  HttpsServer start(String address, String configuration)
      throws IOException, GeneralSecurityException {
    Resource<MutatingWebhookConfiguration> registration =
        client.resources(MutatingWebhookConfiguration.class).withName(configuration);
    ServiceReference service =
        registration.require().getWebhooks().getFirst().getClientConfig().getService();
    SelfSigned certificate =
        SelfSigned.of(service.getName() + "." + service.getNamespace() + ".svc");
    HttpsServer server = HttpsServer.create(new InetSocketAddress(address, PORT), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(certificate.context()));
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::answer);
    server.start();
    String bundle = Base64.getEncoder().encodeToString(certificate.pem().getBytes(UTF_8));
    Runnable register =
        () ->
            registration.patch(
                PatchContext.of(PatchType.JSON),
                client
                    .getKubernetesSerialization()
                    .asJson(List.of(add("/webhooks/0/clientConfig/caBundle", bundle))));
    // A tool that applies the chart again may take the certificate out.
    registration.inform(new Changes<>(register));
    register.run();
    return server;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      AdmissionRequest request =
          client
              .getKubernetesSerialization()
              .unmarshal(
                  new String(exchange.getRequestBody().readNBytes(MAX_BYTES), UTF_8),
                  AdmissionReview.class)
              .getRequest();
      byte[] body =
          client
              .getKubernetesSerialization()
              .asJson(
                  new AdmissionReviewBuilder()
                      .withResponse(admit(request).withUid(request.getUid()).build())
                      .build())
              .getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private AdmissionResponseBuilder admit(AdmissionRequest request) {
    Workload workload =
        new Workload(
            client
                .getKubernetesSerialization()
                .convertValue(request.getObject(), GenericKubernetesResource.class));
    AdmissionResponseBuilder response = new AdmissionResponseBuilder().withAllowed(true);
    if (workload.object().getMetadata().getOwnerReferences().stream()
        .anyMatch(owner -> owner.getKind().equals("JobSet"))) {
      return response;
    }
    try {
      requests.of(workload, request.getNamespace());
    } catch (ClientException refusal) {
      return response
          .withAllowed(false)
          .withStatus(new StatusBuilder().withMessage(refusal.getMessage()).build());
    }
    List<Map<String, Object>> changes = new ArrayList<>(List.of(add("/spec/suspend", true)));
    Map<String, String> annotations =
        new HashMap<>(workload.object().getMetadata().getAnnotations());
    annotations.keySet().removeAll(WorkloadMarks.ANNOTATIONS);
    changes.add(add("/metadata/annotations", annotations));
    for (Workload.PodSet set : workload.podSets()) {
      changes.add(
          add(
              set.path() + "/metadata",
              new ObjectMetaBuilder(set.template().getMetadata())
                  .addToLabels(Workload.PODS, request.getUid())
                  .removeFromLabels(Workload.RUN)
                  .addToAnnotations("karpenter.sh/do-not-disrupt", "true")
                  .build()));
      changes.add(
          add(
              set.path() + "/spec/schedulingGates",
              Stream.concat(
                      set.template().getSpec().getSchedulingGates().stream(),
                      Stream.of(new PodSchedulingGate(Workload.PODS)))
                  .distinct()
                  .toList()));
    }
    return response
        .withPatchType("JSONPatch")
        .withPatch(
            Base64.getEncoder()
                .encodeToString(
                    client.getKubernetesSerialization().asJson(changes).getBytes(UTF_8)));
  }

  private static Map<String, Object> add(String path, Object value) {
    return Map.of("op", "add", "path", path, "value", value);
  }
}
