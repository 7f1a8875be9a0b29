package dev.allot.e2e.kubernetes;

import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Role;
import dev.allot.testing.Client;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kubernetes")
class ResourcesTest {
  private final Release release = Release.shared();
  private final ApiServer server = release.server;
  private final Client admin = release.admin;

  @Test
  void applyingAnAwardChangesThePriorityOfAWaitingJob() throws IOException {
    server.apply(
        """
        {apiVersion: allot.dev/v1, kind: Account, metadata: {name: rrg-ada}, spec: {members: [ada], terms: {shares: 0}}}
        ---
        {apiVersion: allot.dev/v1, kind: Partition, metadata: {name: still}, spec: {nodes: k1, paused: true, containers: {image: shell}}}
        """);
    server.shell("kubectl wait --for=condition=Ready account/rrg-ada partition/still");
    String id =
        admin
            .as("ada", Role.ROLE_USER)
            .submit(Client.script(server.folder, "true").setPartition("still"));
    double before = fairShare(id);
    server.apply(
        """
        apiVersion: allot.dev/v1
        kind: Award
        metadata: {name: ada-now}
        spec:
          account: rrg-ada
          startDate: %s
          coreYears: 20
        """
            .formatted(LocalDate.now(ZoneOffset.UTC).minusDays(2)));
    await().untilAsserted(() -> assertThat(fairShare(id)).isGreaterThan(before));
    server.shell("kubectl wait --for=condition=Ready award/ada-now");
    assertThat(server.shell("kubectl get awards"))
        .containsPattern("CORE-YEARS.*READY")
        .containsPattern("ada-now +rrg-ada .* 20 .*True");

    server.shell(
        "kubectl delete partition still --wait=false; kubectl wait --for=jsonpath='{.status.conditions[0].reason}'=StillNeeded partition/still");
    release.shell("scancel " + id + "; kubectl wait --for=delete --timeout=100s partition/still");
    assertThat(release.shell("allot partitions")).doesNotContain("still");
  }

  @Test
  void whatAResourceManagesRefusesOtherEditsUntilItIsGone() throws IOException {
    String yaml =
        "{apiVersion: allot.dev/v1, kind: Qos, metadata: {name: high}, spec: {maxTime: 2h, rank: {priority: 5, preemption: requeue}}}";
    server.apply(yaml);
    server.shell("kubectl wait --for=condition=Ready qos/high");
    for (String edit :
        List.of(
            "allot delete qos high",
            "kubectl get qos -o yaml | allot apply -f -",
            "sacctmgr -i modify qos high set priority=1")) {
      assertThat(release.shell("! { " + edit + "; }"))
          .contains("managed by the custom resource allot/qoses/high");
    }
    assertThat(release.shell("! sacctmgr -i add user eve account=lab"))
        .contains("allot/accounts/lab");
    assertThat(release.shell("! allot partitions update batch --default"))
        .contains("allot/partitions/pods");
    server.shell("kubectl delete qos high");
    assertThat(release.shell("echo '" + yaml + "' | allot apply -f -"))
        .isEqualTo("Created Qos high");
    release.shell("allot delete qos high");
  }

  @Test
  void mistakesAreRefusedByTheApiServerOrShownInTheStatus() throws IOException {
    for (String spec :
        List.of(
            "{account: a}",
            "{account: a, startDate: soon}",
            "{account: a, startDate: '2027-04-01', coreYears: -1}",
            "{account: a, startDate: '2027-04-01', coreYear: 1}")) {
      assertThatThrownBy(
              () ->
                  server.apply(
                      "{apiVersion: allot.dev/v1, kind: Award, metadata: {name: bad}, spec: "
                          + spec
                          + "}"))
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("spec.");
    }
    server.apply(
        "{apiVersion: allot.dev/v1, kind: Award, metadata: {name: early}, spec: {account: def_late, startDate: '2027-04-01', coreYears: 1}}");
    server.shell("kubectl wait --for=condition=Ready=False award/early");
    assertThat(server.shell("kubectl get award early")).contains("no account");
    server.apply(
        "{apiVersion: allot.dev/v1, kind: Account, metadata: {name: late}, spec: {name: def_late}}");
    server.shell(
        "kubectl wait --for=condition=Ready award/early; kubectl delete award/early account/late");
    assertThat(release.shell("allot account")).doesNotContain("def_late");
  }

  @Test
  void aSettingOutlivesAResourceThatWasRefusedOrIsLabelledToKeepIt() throws IOException {
    release.shell("allot partitions create own --nodes k1");
    String resource =
        "{apiVersion: allot.dev/v1, kind: Partition, metadata: {name: own}, spec: {nodes: k1, %s}}";
    for (String wrong : List.of("allowedQos: [nosuch]", "isDefault: true")) {
      server.apply(resource.formatted(wrong));
      server.shell(
          "kubectl wait --for=condition=Ready=False partition/own; kubectl delete partition/own");
    }
    server.apply(resource.formatted("maxNodes: 1"));
    server.shell(
        "kubectl wait --for=condition=Ready partition/own; kubectl label partition/own allot.dev/keep-setting=true; kubectl delete partition/own");
    assertThat(release.shell("allot delete partition own")).isEqualTo("Deleted Partition own");
  }

  private double fairShare(String id) {
    return admin.job(id).getPriorities(0).getFactorsList().stream()
        .filter(factor -> factor.getName().equals("fairShare"))
        .findFirst()
        .orElseThrow()
        .getPoints();
  }
}
