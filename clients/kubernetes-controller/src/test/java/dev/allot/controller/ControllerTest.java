package dev.allot.controller;

import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Claim;
import dev.allot.api.v1.Qos;
import dev.allot.client.AllotClient;
import dev.allot.client.Trust;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The controller between fabric8's API server in memory and a fake cluster. QOS stand for every
 * kind.
 */
class ControllerTest {
  private static final String NAMESPACE = "site";
  private static final Path DEFINITIONS =
      Path.of(System.getProperty("allot.root"), "helm/allot/crds");

  private static final Logger REQUEST_LOG = Logger.getLogger(MockWebServer.class.getName());

  private FakeAllot allot;
  private KubernetesMockServer server;
  private KubernetesClient kubectl;
  private KubernetesClient controllersClient;
  private Thread controller;

  @BeforeEach
  void installDefinitions() throws IOException {
    REQUEST_LOG.setLevel(Level.WARNING);
    allot = new FakeAllot();
    server =
        new KubernetesMockServer(
            new Context(), new MockWebServer(), new HashMap<>(), new InMemoryApi(), false);
    server.init(InetAddress.ofLiteral("127.0.0.1"), 0);
    kubectl = server.createClient();
    try (Stream<Path> files = Files.list(DEFINITIONS)) {
      for (Path file : files.toList()) {
        kubectl.resource(Files.readString(file)).create();
      }
    }
  }

  private void startController() {
    controllersClient = server.createClient();
    CustomResources resources = new CustomResources(controllersClient, NAMESPACE);
    Reconciler reconciler =
        new Reconciler(
            resources,
            new AllotClient(allot.url(), "e30.e30.x", Trust.system())
                .withRetryLimit(Duration.ZERO));
    resources.watch(reconciler::wake);
    controller =
        Thread.startVirtualThread(
            () -> {
              try {
                reconciler.run();
              } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
              }
            });
  }

  @AfterEach
  void stop() throws InterruptedException {
    controller.interrupt();
    controllersClient.close();
    controller.join();
    kubectl.close();
    server.destroy();
    allot.close();
  }

  @Test
  void aSettingIsCreatedChangedAndDeletedWithItsResource() {
    startController();

    create("{name: high}", "{maxTime: 2h, rank: {priority: 5}}");
    awaitCondition("high", "True", "Applied");
    assertThat(allot.qos.get("high").getMaxTime().getSeconds()).isEqualTo(7200);
    assertThat(allot.claims.get("high").getSource())
        .isEqualTo("the custom resource site/qoses/high");

    resource("high")
        .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"maxTime\": \"3h\"}}");
    await().until(() -> allot.qos.get("high").getMaxTime().getSeconds() == 10_800);
    assertThat(allot.qos.get("high").getRank().getPriority()).isEqualTo(5);

    delete("high");
    assertThat(allot.qos).isEmpty();
    assertThat(allot.claims).isEmpty();
  }

  @Test
  void aRefusalIsShownInTheStatusAndTriedAgain() {
    allot.refusals.put("high", "The site says no.");
    startController();

    create("{name: high}", "{maxTime: 2h}");
    assertThat(awaitCondition("high", "False", "Refused")).isEqualTo("The site says no.");

    allot.refusals.clear();
    awaitCondition("high", "True", "Applied");
  }

  @Test
  void aSpecThatCannotBeReadStopsNoOtherResource() {
    create("{name: bad}", "{maxTime: soon}");
    create("{name: good}", "{maxTime: 2h}");

    startController();

    assertThat(awaitCondition("bad", "False", "Refused")).contains("soon");
    awaitCondition("good", "True", "Applied");
    assertThat(allot.qos).containsOnlyKeys("good");
  }

  @Test
  void whatChangesDuringAnOutageIsAppliedAfterIt() {
    startController();
    create("{name: first}", "{maxTime: 1h}");
    awaitCondition("first", "True", "Applied");
    allot.down = true;

    create("{name: second}", "{maxTime: 2h}");
    awaitCondition("second", "False", "Unreachable");

    allot.down = false;
    awaitCondition("second", "True", "Applied");
    assertThat(allot.qos).containsOnlyKeys("first", "second");
  }

  @Test
  void aResourceStaysWhileItsSettingIsStillNeeded() {
    startController();
    create("{name: high}", "{maxTime: 2h}");
    awaitCondition("high", "True", "Applied");
    allot.refusals.put("high", "It still has job 7.");

    resource("high").delete();
    assertThat(awaitCondition("high", "False", "StillNeeded")).contains("job 7");

    allot.refusals.clear();
    await().until(() -> resource("high").get() == null);
    assertThat(allot.qos).isEmpty();
  }

  @Test
  void aSettingOutlivesAResourceThatWasRefusedOrIsLabelledToKeepIt() {
    Qos byHand = Qos.newBuilder().setName("own").build();
    allot.qos.put("own", byHand);
    allot.refusals.put("own", "The site says no.");
    startController();
    create("{name: own}", "{maxTime: 2h}");
    create("{name: kept, labels: {allot.dev/keep-setting: 'true'}}", "{maxTime: 2h}");
    awaitCondition("own", "False", "Refused");
    awaitCondition("kept", "True", "Applied");

    delete("own");
    delete("kept");

    await().until(allot.claims::isEmpty);
    assertThat(allot.qos).containsOnlyKeys("own", "kept").containsEntry("own", byHand);
  }

  @Test
  void aSecondDefaultIsRefused() {
    startController();
    create("{name: first}", "{isDefault: true}");
    awaitCondition("first", "True", "Applied");

    create("{name: second}", "{isDefault: true}");

    assertThat(awaitCondition("second", "False", "Refused")).contains("site/qoses/first");
    assertThat(allot.qos).containsOnlyKeys("first");
  }

  @Test
  void aStartReleasesTheClaimsOfThisNamespacesVanishedResources() {
    Claim.Builder claim = Claim.newBuilder().setKind("Qos");
    allot.claims.put(
        "gone", claim.setName("gone").setSource("the custom resource site/qoses/gone").build());
    allot.claims.put(
        "theirs",
        claim.setName("theirs").setSource("the custom resource other/qoses/theirs").build());
    create("{name: high}", "{maxTime: 2h}");

    startController();

    awaitCondition("high", "True", "Applied");
    assertThat(allot.claims).containsOnlyKeys("high", "theirs");
  }

  private void create(String metadata, String spec) {
    String yaml =
        "apiVersion: allot.dev/v1\nkind: Qos\nmetadata: %s\nspec: %s".formatted(metadata, spec);
    resources()
        .resource(
            kubectl.getKubernetesSerialization().unmarshal(yaml, GenericKubernetesResource.class))
        .create();
  }

  private void delete(String name) {
    resource(name).delete();
    await().until(() -> resource(name).get() == null);
  }

  /** Waits until the resource's Ready condition is this, and returns its message. */
  private String awaitCondition(String name, String status, String reason) {
    await()
        .untilAsserted(
            () ->
                assertThat(condition(name))
                    .containsEntry("status", status)
                    .containsEntry("reason", reason));
    return (String) condition(name).get("message");
  }

  private Map<String, Object> condition(String name) {
    List<Map<String, Object>> conditions = resource(name).get().get("status", "conditions");
    return conditions == null ? Map.of() : conditions.getFirst();
  }

  private Resource<GenericKubernetesResource> resource(String name) {
    return resources().withName(name);
  }

  private NonNamespaceOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      resources() {
    return kubectl
        .genericKubernetesResources(
            new ResourceDefinitionContext.Builder()
                .withGroup("allot.dev")
                .withVersion("v1")
                .withKind("Qos")
                .withPlural("qoses")
                .withNamespaced(true)
                .build())
        .inNamespace(NAMESPACE);
  }
}
