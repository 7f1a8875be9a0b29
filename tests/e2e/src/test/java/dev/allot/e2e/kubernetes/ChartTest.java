package dev.allot.e2e.kubernetes;

import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.e2e.rig.Child;
import dev.allot.testing.Client;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kubernetes")
class ChartTest {
  private final Release release = Release.shared();
  private final ApiServer server = release.server;

  @Test
  void everyPodIsAdmittedUnderTheRestrictedProfile() {
    Map.of("scheduler", 2, "nodes", 2, "accounting", 2, "controller", 1, "postgres", 1)
        .forEach((part, count) -> await().until(() -> release.pods(part).size() >= count));
    assertThatThrownBy(() -> server.client.run().withName("plain").withImage("any").done())
        .hasMessageContaining("violates PodSecurity");
  }

  @Test
  void anUpgradeWithEveryOptionKeepsTheSecretsAndRollsOnePodAtATime() throws IOException {
    String secrets =
        "kubectl get secret allot-keys allot-ca allot-postgres -o jsonpath='{.items[*].data}'";
    String certificate = "kubectl get secret allot-tls -o jsonpath='{.data}'";
    String before = server.shell(secrets);
    String first = server.shell(certificate);
    server.shell("helm upgrade allot $CHART " + release.values);
    assertThat(server.shell(certificate)).isEqualTo(first);

    server.define(
        "monitoring.coreos.com",
        "v1",
        "Namespaced",
        "ServiceMonitor",
        "PrometheusRule",
        "Prometheus");
    server.define("cert-manager.io", "v1", "Namespaced", "Issuer", "Certificate");
    server.apply(
        "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: own}, spec: {ruleSelector: {matchLabels: {release: watch}}}}");
    server.shell(
        "kubectl create namespace other; kubectl label namespace other pod-security.kubernetes.io/enforce=restricted; helm install two $CHART -n other --set nodeSelector.nowhere=ever");
    String kept = server.shell(secrets.replace("allot-", "two-") + " -n other");
    server.shell(
        """
        helm upgrade two $CHART -n other --set nodeSelector.nowhere=ever,image.tag=next,image.prefix=team/,tls.extraNames='{allot.example.org,192.0.2.1}' \\
          --set ingress.rest.enabled=true,ingress.rest.host=a.example.org,ingress.rest.tlsSecret=web \\
          --set ingress.grpc.enabled=true,ingress.grpc.host=b.example.org,nodes.service.type=NodePort \\
          --set monitoring.serviceMonitors=true,monitoring.alerts=true,tracing.endpoint=http://collector:4318/v1/traces \\
          --set-json 'networkPolicy.clients=[{"ipBlock": {"cidr": "192.0.2.0/24"}}],scheduler.settings={"allot.scheduler.max-active-jobs": 3000000}'
        """);
    assertThat(server.shell(secrets.replace("allot-", "two-") + " -n other"))
        .isEqualTo(kept)
        .isNotEqualTo(before);
    assertThat(server.shell(secrets)).isEqualTo(before);
    await()
        .untilAsserted(
            () ->
                assertThat(
                        server
                            .client
                            .pods()
                            .inNamespace("other")
                            .withLabel("app.kubernetes.io/component", "scheduler")
                            .list()
                            .getItems())
                    .map(pod -> pod.getSpec().getContainers().getFirst().getImage())
                    .filteredOn("team/allot-scheduler:next"::equals)
                    .hasSize(1));
    assertThat(
            server.shell(
                "kubectl get -n other -o yaml deploy/two-scheduler configmap/two-dashboards prometheusrule/two"))
        .contains("max-active-jobs=3000000", "allot-cluster.json", "alert:", "release: watch");
    assertThat(
            server.shell(
                "helm template x $CHART --set certManager.enabled=true,jobs.enabled=false --set-json 'extraVolumes=[{\"name\": \"ca\", \"emptyDir\": {}}]' | kubectl apply --dry-run=server -f -"))
        .contains(
            "certificate.cert-manager.io/x-keys",
            "certificate.cert-manager.io/x-tls",
            "secret/x-postgres")
        .doesNotContain("secret/x-keys", "secret/x-ca");
    assertThat(
            server.shell(
                "helm template x $CHART --set database.url=jdbc:postgresql://db/allot,database.existingSecret=db,jobs.enabled=false | kubectl apply --dry-run=server -f -"))
        .doesNotContain("postgres", "clusterrole");
  }

  @Test
  void aMistypedValueIsRefused() throws IOException {
    assertThat(server.shell("! helm template x $CHART --set scheduler.replica=3"))
        .contains("replica");
    assertThat(
            server.shell("! helm template x $CHART --set database.url=jdbc:postgresql://db/allot"))
        .contains("existingSecret");
  }

  @Test
  void theNodeServiceCannotReadTheSigningKeyOrMakePodsElsewhere() throws IOException {
    for (String wish :
        List.of(
            "get secrets -n allot",
            "create pods -n allot",
            "patch nodes",
            "create pods --subresource=exec -n allot-jobs")) {
      assertThat(
              server.shell(
                  "kubectl auth can-i --as=system:serviceaccount:allot:allot-nodes "
                      + wish
                      + " || true"))
          .as(wish)
          .endsWith("no");
    }
    assertThat(PodSetting.of(server, release.pod("nodes")).folder().resolve("keys/tls.key"))
        .doesNotExist();
  }

  @Test
  void theChartsOwnTestPasses() throws IOException {
    server.shell(
        "helm template allot $CHART --set nodeSelector.nowhere=ever -s templates/tests/doctor.yaml | kubectl apply -f -");
    Child doctor = release.run(release.pod("test"), List.of());
    assertThat(doctor.awaitExit()).as(doctor.output()).isZero();
    assertThat(doctor.output())
        .contains("They are good until", "Nodes and pods are being watched", " ran on k");
  }

  @Test
  void theNodeServiceCanSignCertificatesForNodes() throws IOException {
    assertThat(release.shell("allot nodes join-token m1")).contains("join_");
  }

  @Test
  void aSecondSchedulerForwardsOverTls() throws Exception {
    Child standby =
        release.run(
            release.pod("scheduler"),
            List.of(
                "--server.port=16820",
                "--management.server.port=16830",
                "--spring.grpc.server.port=17820"));
    try {
      Client second =
          new Client("https://127.0.0.1:16820", null, release.admin.token(), release.authority);
      await()
          .ignoreExceptions()
          .until(() -> second.call("GET", "partitions", "").contains("eight"));
    } finally {
      standby.kill();
    }
  }
}
