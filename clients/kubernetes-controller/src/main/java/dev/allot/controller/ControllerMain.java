package dev.allot.controller;

import com.sun.net.httpserver.HttpServer;
import dev.allot.client.AllotClient;
import dev.allot.client.ClientException;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the controller, which applies one namespace's custom resources to the cluster. */
public final class ControllerMain {
  static {
    // Under the usual name it would also apply to the services, which may share a class path.
    System.setProperty("logback.configurationFile", "dev/allot/controller/logback.xml");
  }

  private static final Logger LOG = LoggerFactory.getLogger(ControllerMain.class);
  private static final int PROBE_PORT = 6833;

  /**
   * The variable ALLOT_WORKLOADS, in JSON.
   *
   * @param webhook the name of its MutatingWebhookConfiguration
   */
  record Workloads(
      String webhook, String gpuResource, Map<String, WorkloadRequests.Payer> namespaces) {}

  private ControllerMain() {}

  public static void main(String[] args)
      throws IOException, InterruptedException, GeneralSecurityException {
    if (args.length != 3) {
      System.err.println(
          "Usage: allot-controller NAMESPACE TOKEN_FILE PROBE_ADDRESS\nALLOT_URL names the cluster. The probe is on port 6833.");
      System.exit(2);
    }
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("ALLOT_TOKEN", Files.readString(Path.of(args[1])));
    // The reconciler tries again by itself, and must not let one resource hold up the others.
    AllotClient allot;
    try {
      allot = AllotClient.fromEnvironment(environment).withRetryLimit(Duration.ZERO);
    } catch (ClientException e) {
      LOG.error("Cannot call the cluster: {}", e.getMessage());
      System.exit(2);
      return;
    }
    KubernetesClient client = new KubernetesClientBuilder().build();
    CustomResources resources = new CustomResources(client, args[0]);
    Reconciler reconciler = new Reconciler(resources, allot);
    try {
      resources.watch(reconciler::wake);
    } catch (KubernetesClientException e) {
      LOG.error(
          "Cannot watch the custom resources. Are their definitions installed? {}", e.getMessage());
      System.exit(1);
    }
    if (environment.containsKey("ALLOT_WORKLOADS")) {
      queueWorkloads(
          client,
          allot,
          client
              .getKubernetesSerialization()
              .unmarshal(environment.get("ALLOT_WORKLOADS"), Workloads.class),
          args[2]);
    }
    HttpServer probe = HttpServer.create(new InetSocketAddress(args[2], PROBE_PORT), 0);
    probe.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(resources.areWatched() ? 200 : 503, -1);
          exchange.close();
        });
    probe.start();
    LOG.info("Watching the namespace {}", args[0]);
    try {
      reconciler.run();
    } finally {
      probe.stop(0);
      client.close();
    }
  }

  private static void queueWorkloads(
      KubernetesClient client, AllotClient allot, Workloads settings, String address)
      throws IOException, GeneralSecurityException {
    WorkloadRequests requests = new WorkloadRequests(settings.namespaces(), settings.gpuResource());
    new WorkloadWebhook(client, requests).start(address, settings.webhook());
    Thread.ofPlatform()
        .daemon()
        .name("workloads")
        .start(new WorkloadQueue(client, allot, requests));
  }
}
