package dev.allot.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Images;
import dev.allot.e2e.rig.Product;
import dev.allot.testing.Scratch;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The chart's own pods on real kubelets, through an installation, an upgrade and a restore. */
@Tag("chart")
class ChartOnGuestsTest {
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final String HELM = " allot $CHART -n allot --wait --timeout 25m";

  /** Emulation is slow, and its nodes are small. */
  private static final String VALUES =
      """
      {image: {prefix: localhost/}, probePatience: 10,
       database: {bundled: {image: "localhost/postgres:1", storageClass: local}},
       jobs: {partition: {image: "localhost/box:1", podTemplate: shared}},
       scheduler: &quick {env: [{name: ALLOT_JAVA_OPTIONS, value: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn256m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"}]},
       nodes: *quick, accounting: *quick}
      """;

  private ApiServer server;

  @Test
  void itInstallsRunsAJobUpgradesUnderThatJobAndIsRestored() throws Exception {
    try (ApiServer started = new ApiServer(Scratch.folder("chart"), true)) {
      server = started;
      Files.createFile(server.folder.resolve("postgres-wanted"));
      Files.writeString(server.folder.resolve("values.yaml"), VALUES);
      Guests.start(server, Images.NAMES);
      Guests.awaitReady(server);
      install();
      assertThat(step("helm test allot -n allot --logs --timeout 25m")).contains(" ran on k");

      String id =
          allot(
              "sbatch --parsable -t 120 --wrap 'echo up; until [ -e /shared/done ]; do sleep 3; done; echo done'");
      Waiting.await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofSeconds(10))
          .until(() -> allot("allot logs " + id + " || true").endsWith("up"));
      backUp();
      String lost = allot("sbatch --parsable --hold --wrap true");
      step(
          "helm upgrade"
              + HELM
              + " --reset-then-reuse-values --set audit.retention=300d --set-json 'extraVolumes=[{\"name\": \"more\", \"emptyDir\": {}}]'");
      assertThat(allot("squeue -h -o %T -j " + id)).isEqualTo("RUNNING");

      restore();
      Files.createFile(server.folder.resolve("data/shared/done"));
      assertThat(allot("allot logs -f " + id)).endsWith("up\ndone");
      Waiting.await()
          .atMost(PATIENCE)
          .until(
              () ->
                  allot("sacct -nXP -o State,Restarts -j " + id + "," + lost)
                      .equals("COMPLETED|0"));
    }
  }

  private void install() throws IOException {
    server.shell(
        "mkdir -m 777 data/shared; kubectl create namespace allot; kubectl label namespace allot pod-security.kubernetes.io/enforce=restricted");
    server.apply(
        """
        {apiVersion: v1, kind: PersistentVolume, metadata: {name: database}, spec: {storageClassName: local, capacity: {storage: 8Gi},
          accessModes: [ReadWriteOnce], hostPath: {path: /var/database}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [
            {key: kubernetes.io/hostname, operator: In, values: [k1]}]}]}}}}
        """);
    step("helm install" + HELM + " -f $CHART/../trial.yaml -f values.yaml");
    server.apply(
        """
        {apiVersion: v1, kind: PersistentVolume, metadata: {name: shared}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], hostPath: {path: /data/shared}}}
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: shared, namespace: allot-jobs}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}
        ---
        {apiVersion: v1, kind: PodTemplate, metadata: {name: shared, namespace: allot-jobs}, template: {spec: {
          volumes: [{name: shared, persistentVolumeClaim: {claimName: shared}}],
          containers: [{name: job, image: "any:1", volumeMounts: [{name: shared, mountPath: /shared}]}]}}}
        """);
    step(
        """
        kubectl -n allot exec deploy/allot-scheduler -- allot-scheduler create-token /etc/allot/keys admin 2>/dev/null >token
        kubectl -n allot get secret allot-tls -o jsonpath='{.data.ca\\.crt}' | base64 -d >ca.crt
        kubectl -n allot wait --for=condition=Ready --timeout=10m allot --all
        """);
  }

  private void backUp() throws IOException {
    step(block("pg_dump"));
  }

  private void restore() throws IOException {
    step(
        block("pg_restore")
            .replace("helm/allot", "$CHART")
            .replace("--wait", "--wait --timeout 25m")
            .replace("--timeout=5m", "--timeout=25m"));
  }

  /** The commands of the manual's block that has this word. */
  private static String block(String word) throws IOException {
    return Stream.of(
            Files.readString(Product.ROOT.resolve("docs/running/kubernetes.md")).split("```", -1))
        .filter(part -> part.startsWith("sh\n") && part.contains(word))
        .findFirst()
        .orElseThrow()
        .substring("sh\n".length());
  }

  /** Runs Allot's commands here, through the port of whichever scheduler is ready. */
  private String allot(String commands) throws IOException {
    Child forward = server.start("kubectl -n allot port-forward service/allot-scheduler 6820");
    try {
      forward.awaitOutput("Forwarding");
      return step(
          "export PATH=%s/bin:$PATH ALLOT_URL=https://127.0.0.1:6820 ALLOT_TOKEN=$(cat token) ALLOT_CA_FILE=$PWD/ca.crt ALLOT_RETRY_SECONDS=300; { %s; } 2>errors || { cat errors; false; }"
              .formatted(Product.HOME, commands));
    } finally {
      forward.kill();
    }
  }

  private String step(String commands) throws IOException {
    System.out.println(Instant.now() + " " + commands.lines().findFirst().orElseThrow());
    return server.shell(commands, PATIENCE);
  }
}
