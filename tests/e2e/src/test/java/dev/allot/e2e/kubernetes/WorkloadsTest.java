package dev.allot.e2e.kubernetes;

import static dev.allot.api.v1.JobState.JOB_STATE_CANCELLED;
import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Job;
import dev.allot.testing.Client;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs that are made with kubectl, on real kubelets. */
@Tag("kubelets")
class WorkloadsTest {
  private static final String POD =
      """
      {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: work, image: "localhost/box:1",
        command: [sh, -c, "%s"], resources: {limits: {cpu: 1, memory: 64Mi}}}]}}""";

  private final Release release = Release.onGuests();
  private final ApiServer server = release.server;
  private final Client admin = release.admin;

  @Test
  void aLabelledJobWaitsRunsAsAGangAndIsCharged() throws IOException {
    String blocker = release.shell("sbatch --parsable -p bare -t 30 --wrap 'sleep 3000'");
    server.apply(
        job("gang", "team", "parallelism: 4, completions: 4, completionMode: Indexed", "sleep 2"));
    String id = idOf("job/gang");
    await()
        .untilAsserted(
            () ->
                assertThat(server.shell("kubectl describe -n team job/gang"))
                    .containsPattern("allot.dev/state: PENDING \\(Resources")
                    .containsPattern("allot.dev/likely-start: 2\\d{3}-")
                    .containsPattern("Suspend: +true")
                    .containsPattern("Normal +PENDING .*Job " + id));
    assertThat(
            server
                .client
                .pods()
                .inNamespace("team")
                .withLabel("job-name", "gang")
                .list()
                .getItems())
        .isEmpty();

    release.shell("scancel " + blocker);
    Job job = admin.awaitEnd(id);
    assertThat(job)
        .extracting(Job::getState, Job::getAccount, Job::getOwner)
        .containsExactly(JOB_STATE_COMPLETED, "lab", "team");
    assertThat(
            server
                .client
                .pods()
                .inNamespace("team")
                .withLabel("job-name", "gang")
                .list()
                .getItems())
        .map(pod -> pod.getSpec().getNodeName())
        .containsExactly("k1", "k1", "k2", "k2");
    assertThat(Durations.toSeconds(job.getRunTime())).isPositive();
    await()
        .until(
            () ->
                admin
                    .call("GET", "usage?account=lab&user=team", "")
                    .matches("(?s).*\"jobs\": *\"?[1-9].*"));
    await()
        .until(
            () -> server.shell("kubectl get -n team job/gang -o yaml"),
            text -> text.contains("state: COMPLETED") && !text.contains("finalizers"));
  }

  @Test
  void deletingItCancelsItAndCancellingSuspendsIt() throws IOException {
    server.apply(
        job("deleted", "team", "", "sleep 3000")
            + "---\n"
            + job("cancelled", "team", "", "sleep 3000")
            + "---\n"
            + job("failing", "team", "backoffLimit: 0", "exit 2")
            + "---\n"
            + job("brief", "team", "ttlSecondsAfterFinished: 0", "sleep 8"));
    String brief = idOf("job/brief");
    List<String> ids = List.of(idOf("job/deleted"), idOf("job/cancelled"));
    ids.forEach(id -> await().until(() -> admin.job(id).getStdoutPath().startsWith("pods:")));
    server.shell("kubectl delete -n team job/deleted");
    release.shell("scancel " + ids.getLast());
    assertThat(ids).map(id -> admin.awaitEnd(id).getState()).containsOnly(JOB_STATE_CANCELLED);
    assertThat(
            server.shell(
                "kubectl get -n team job/cancelled -o jsonpath={.spec.suspend}; kubectl get -n team pods -l 'job-name in (deleted,cancelled)' --field-selector=status.phase=Running -o name"))
        .isEqualTo("true");
    assertThat(admin.awaitEnd(idOf("job/failing")).getMessage()).contains("BackoffLimitExceeded");
    assertThat(admin.awaitEnd(brief).getState()).isEqualTo(JOB_STATE_COMPLETED);
  }

  /** The test plays the JobSet controller, which makes a Job of each replica. */
  @Test
  void aJobSetIsOneJob() throws IOException {
    server.define("jobset.x-k8s.io", "v1alpha2", "Namespaced", "JobSet");
    server.apply(
        """
        {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: set, namespace: team, labels: {allot.dev/partition: pods}},
         spec: {replicatedJobs: [{name: workers, replicas: 1, template: {spec: {parallelism: 3, completions: 3, template: %s}}}]}}
        """
            .formatted(POD.formatted("true")));
    String id = idOf("jobset/set");
    assertThat(admin.job(id).getResources().getTasks()).isEqualTo(3);
    server.shell("kubectl wait -n team jobset/set --for=jsonpath={.spec.suspend}=false");
    server.apply(
        "{apiVersion: batch/v1, kind: Job, metadata: {name: set-workers-0, namespace: team}, spec: %s}"
            .formatted(
                server.shell(
                    "kubectl get -n team jobset/set -o 'jsonpath={.spec.replicatedJobs[0].template.spec}'")));
    server.shell(
        """
        kubectl wait -n team job/set-workers-0 --for=condition=Complete --timeout=100s
        kubectl patch -n team jobset/set --subresource=status --type=merge -p '{"status": {"conditions": [{"type": "Completed", "status": "True"}]}}'
        """);
    assertThat(admin.awaitEnd(id).getState()).isEqualTo(JOB_STATE_COMPLETED);
  }

  @Test
  void whatCannotBeAJobIsToldWhy() throws IOException {
    assertThatThrownBy(() -> server.apply(job("stranger", "default", "", "true")))
        .hasMessageContaining("The namespace default has no account in Allot");
    assertThatThrownBy(
            () ->
                server.apply(
                    job("slow", "team", "", "true").replace("Seconds: 1,", "Seconds: 3600,")))
        .hasMessageContaining("at most 300");
    server.apply(job("huge", "team", "parallelism: 50", "true"));
    await()
        .until(() -> server.shell("kubectl describe -n team job/huge").contains("could never run"));
    server.shell("kubectl delete -n team job/huge");
  }

  private static String job(String name, String namespace, String fields, String command) {
    return """
        {apiVersion: batch/v1, kind: Job, metadata: {name: %s, namespace: %s, labels: {allot.dev/partition: pods}, annotations: {allot.dev/time: "10:00"}},
         spec: {template: %s, %s}}
        """
        .formatted(name, namespace, POD.formatted(command), fields);
  }

  private String idOf(String object) {
    return await()
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () ->
                server.shell(
                    "kubectl get -n team "
                        + object
                        + " -o 'jsonpath={.metadata.annotations.allot\\.dev/job}'"),
            id -> !id.isEmpty());
  }
}
