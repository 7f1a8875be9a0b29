package dev.allot.e2e.kubernetes;

import static dev.allot.api.v1.JobState.JOB_STATE_CANCELLED;
import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.api.v1.JobState.JOB_STATE_FAILED;
import static dev.allot.api.v1.JobState.JOB_STATE_NODE_FAIL;
import static dev.allot.api.v1.JobState.JOB_STATE_OUT_OF_MEMORY;
import static dev.allot.api.v1.JobState.JOB_STATE_PENDING;
import static dev.allot.api.v1.JobState.JOB_STATE_TIMEOUT;
import static dev.allot.api.v1.NodeState.NODE_STATE_DRAINED;
import static dev.allot.api.v1.NodeState.NODE_STATE_IDLE;
import static dev.allot.api.v1.NodeState.NODE_STATE_NOT_RESPONDING;
import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.UpdateJobRequest;
import dev.allot.testing.Client;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("kubernetes")
class PodJobsTest {
  private static final String FOR_EVER = "echo up; exec sleep 300";

  private final Release release = Release.shared();
  private final ApiServer server = release.server;
  private final Client admin = release.admin;

  @AfterEach
  void nothingIsLeftBehind() throws IOException {
    release.shell("allot cancel --partition eight >/dev/null 2>&1 || true");
    release.awaitNothingLeft();
  }

  @Test
  void fourNodesGetFourPodsUnderOneSwitch() throws IOException {
    String id =
        release.submit(
            "-N4 -c2 --mem=1G -J '$(ALLOT_RANK)'",
            "echo $ALLOT_RANK of $ALLOT_SIZE $SLURM_JOB_NAME $ALLOT_PEERS");
    assertThat(admin.awaitEnd(id).getState()).isEqualTo(JOB_STATE_COMPLETED);
    List<Pod> pods =
        release.podsOf(id).stream()
            .sorted(Comparator.comparing(pod -> pod.getMetadata().getName()))
            .toList();
    assertThat(pods)
        .map(pod -> pod.getSpec().getNodeName())
        .isIn(List.of("k1", "k3", "k5", "k7"), List.of("k2", "k4", "k6", "k8"));
    assertThat(pods)
        .allSatisfy(
            pod -> {
              assertThat(pod.getSpec().getSecurityContext().getRunAsUser()).isEqualTo(1000);
              assertThat(pod.getSpec().getContainers().getFirst().getResources().getLimits())
                  .isEqualTo(Map.of("cpu", new Quantity("2"), "memory", new Quantity("1Gi")));
            });
    release.awaitNothingLeft();
    assertThat(release.shell("allot logs " + id))
        .contains(
            "0 of 4 $(ALLOT_RANK) allot-" + id + "-1-0.allot-jobs,allot-" + id + "-1-1.",
            "==> rank 3 on k",
            "3 of 4");
    assertThat(release.log("scheduler")).contains("\"job\":" + id);
  }

  @Test
  void sbatchPassesArgumentsAndVariablesAsTextAndLogsCanBeFollowed() throws IOException {
    Files.writeString(
        server.folder.resolve("args.sh"),
        "#!/bin/sh\necho \"$1|$ODD\"\n" + Client.untilExists("followed") + "\necho done\n");
    assertThat(
            release.shell(
                """
        id=$(ODD="it's \\$HOME" sbatch --parsable -p eight --container-image=docker://own:1 -o out.txt args.sh '`date` "a"')
        allot logs -f $id | { read -r line; echo "$line"; touch followed; cat; }
        """))
        .contains("--output, --error and --input have no effect in partition eight")
        .endsWith("`date` \"a\"|it's $HOME\ndone");
    assertThat(
            List.copyOf(release.kubelet.seen)
                .getLast()
                .getSpec()
                .getContainers()
                .getFirst()
                .getImage())
        .isEqualTo("own:1");
  }

  @Test
  void noScriptStartsUntilAllPodsRun() throws IOException {
    release.kubelet.stalled.add("k2");
    String id = release.submit("-w k1,k2", "touch early");
    await()
        .until(
            () ->
                release.podsOf(id).size() == 2
                    && release.podsOf(id).stream()
                        .anyMatch(
                            pod ->
                                server
                                    .client
                                    .resource(pod)
                                    .get()
                                    .getStatus()
                                    .getPhase()
                                    .equals("Running")));
    release.shell("scancel " + id);
    assertThat(admin.awaitEnd(id).getState()).isEqualTo(JOB_STATE_CANCELLED);
    release.kubelet.resume("k2");
    assertThat(server.folder.resolve("early")).doesNotExist();
  }

  @Test
  void oneRanksFailureEndsAll() {
    Job job = admin.awaitEnd(release.submit("-N3", "[ $ALLOT_RANK != 1 ] || exit 7; " + FOR_EVER));
    assertThat(job.getState()).isEqualTo(JOB_STATE_FAILED);
    assertThat(job.getExitCode()).isEqualTo(7);
    assertThat(job.getMessage()).contains("rank 1");
  }

  @Test
  void anEvictionByTheKubeletIsNoSuccessWhateverTheScriptsStatus() {
    assertThat(
            admin
                .awaitEnd(release.submit("--container-image=pressed --no-requeue", "true"))
                .getState())
        .isEqualTo(JOB_STATE_NODE_FAIL);
  }

  @Test
  void aNodeTakesNoMoreJobsThanPods() {
    List<String> ids = Stream.generate(() -> release.submit("-w k7", FOR_EVER)).limit(3).toList();
    awaitUp(ids.get(1));
    assertThat(admin.job(ids.getLast()).getState()).isEqualTo(JOB_STATE_PENDING);
  }

  @Test
  void aKillForMemoryIsOutOfMemory() {
    assertThat(
            admin.awaitEnd(release.submit("--container-image=hungry --mem=1G", "true")).getState())
        .isEqualTo(JOB_STATE_OUT_OF_MEMORY);
  }

  @Test
  void anImageThatCannotBePulledFailsTheJobAndDrainsNothing() {
    Job job = admin.awaitEnd(release.submit("--container-image=missing -N2", "true"));
    assertThat(job.getState()).isEqualTo(JOB_STATE_FAILED);
    assertThat(job.getMessage()).contains("cannot be pulled", "not found");
    assertThat(admin.node(job.getAllocation(0).getNode()).hasDrain()).isFalse();
  }

  @Test
  void theTimeLimitEndsAJobAndKeepsItsLog() throws IOException {
    String id = release.submit("", FOR_EVER);
    awaitUp(id);
    admin
        .jobs()
        .updateJob(
            UpdateJobRequest.newBuilder()
                .setJob(Job.newBuilder().setId(id).setTimeLimit(Durations.fromSeconds(2)))
                .build());
    assertThat(admin.awaitEnd(id).getState()).isEqualTo(JOB_STATE_TIMEOUT);
    assertThat(release.shell("allot logs " + id)).isEqualTo("up");
  }

  @Test
  void anEvictionRequeuesAJobUnlessItForbidsThat() {
    String again =
        release.submit("-N2", "[ -n \"$SLURM_RESTART_COUNT\" ] || { " + FOR_EVER + "; }");
    String once = release.submit("--no-requeue", FOR_EVER);
    for (String id : List.of(again, once)) {
      awaitUp(id);
      server.client.pods().resource(release.podsOf(id).getLast()).evict();
    }
    assertThat(admin.awaitEnd(again))
        .extracting(Job::getState, Job::getAttempt)
        .containsExactly(JOB_STATE_COMPLETED, 2);
    assertThat(admin.awaitEnd(once).getState()).isEqualTo(JOB_STATE_NODE_FAIL);
    assertThat(admin.job(once).getMessage()).contains("evicted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"k3", "k3,k4", "k2,k3"})
  void aDeletedNodeFailsItsJobAndLeavesTheInventory(String nodes) throws IOException {
    String id = release.submit("--no-requeue -w " + nodes, FOR_EVER);
    awaitUp(id);
    server.client.nodes().withName("k3").delete();
    assertThat(admin.awaitEnd(id).getState()).isEqualTo(JOB_STATE_NODE_FAIL);
    assertThat(admin.job(id).getMessage()).contains("k3 was deleted");
    await().until(() -> admin.http("GET", "/v1/nodes/k3", "").statusCode() == 404);
    release.awaitNothingLeft();
    restore("k3", "odd");
  }

  @Test
  void twoJobsThatEachNeedTheWholeClusterRunInTurn() {
    String body =
        "mkdir busy$ALLOT_RANK && " + Client.untilExists("turn") + " && rmdir busy$ALLOT_RANK";
    String first = release.submit("-N8 -c4", body);
    String second = release.submit("-N8 -c4", body);
    await().until(() -> Files.exists(server.folder.resolve("busy7")));
    assertThat(admin.job(second).getState()).isEqualTo(JOB_STATE_PENDING);
    assertThat(release.podsOf(second)).isEmpty();
    assertThat(server.folder.resolve("turn").toFile().mkdir()).isTrue();
    assertThat(Stream.of(first, second))
        .map(id -> admin.awaitEnd(id).getState())
        .containsOnly(JOB_STATE_COMPLETED);
  }

  /** A restart alone never ends a job, even when a node was deleted while the service was away. */
  @Test
  void aRestartAdoptsRunningPodsAndReportsThoseThatEndedMeanwhile() throws IOException {
    String lasting = release.submit("-w k1,k2", "echo up; " + Client.untilExists("after"));
    String ending =
        release.submit("-w k4", "echo up; " + Client.untilExists("meanwhile") + "; exit 3");
    String lost = release.submit("-w k5 --no-requeue", FOR_EVER);
    List.of(lasting, ending, lost).forEach(this::awaitUp);
    release.kill("nodes");
    Files.createFile(server.folder.resolve("meanwhile"));
    server.client.nodes().withName("k5").delete();
    release.start("nodes");
    assertThat(admin.awaitEnd(ending).getExitCode()).isEqualTo(3);
    assertThat(admin.awaitEnd(lost).getState()).isEqualTo(JOB_STATE_NODE_FAIL);
    Files.createFile(server.folder.resolve("after"));
    assertThat(admin.awaitEnd(lasting))
        .extracting(Job::getState, Job::getAttempt)
        .containsExactly(JOB_STATE_COMPLETED, 1);
    assertThat(release.podsOf(lasting)).hasSize(2);
    release.awaitNothingLeft();
    restore("k5", "odd");
  }

  /** The scheduler recovers although its records name a partition and a node that are gone. */
  @Test
  void theSchedulerRestartsAfterAPartitionAndItsNodeWereRemoved() throws IOException {
    release.kubelet.addNode("x1", "odd", 0);
    server.apply(
        "{apiVersion: allot.dev/v1, kind: Partition, metadata: {name: brief}, spec: {nodes: x1, containers: {image: shell, scriptOn: every_pod}}}");
    server.shell("kubectl wait --for=condition=Ready partition/brief");
    String ended = admin.awaitEnd(release.submit("-p brief", "true")).getId();
    String stranded = release.submit("-p pods -w x1 --hold", "true");
    server.shell("kubectl delete node/x1 partition/brief");
    release.kill("scheduler");
    release.start("scheduler");
    release.awaitReady("scheduler");
    await().until(() -> admin.http("GET", "/v1/nodes/x1", "").statusCode() == 404);
    assertThat(admin.job(ended).getPartition()).isEqualTo("brief");
    release.shell("allot release " + stranded);
    await().untilAsserted(() -> assertThat(admin.job(stranded).getMessage()).contains("x1"));
    release.shell("scancel " + stranded);
  }

  @Test
  void inventoryFollowsOtherPodsCordonsAndReadiness() throws IOException {
    assertThat(admin.node("k8").getGpuTypesList()).containsExactly("a100", "a100");
    server.apply(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: tenant, namespace: default}, spec: {nodeName: k8, containers: [
          {name: a, image: a, resources: {limits: {cpu: 1500m, memory: 4Gi, nvidia.com/gpu: 1}}}]}}
        """);
    await()
        .untilAsserted(
            () ->
                assertThat(admin.node("k8").getCapacity())
                    .extracting(Quantities::getCpus, Quantities::getMemoryMib, Quantities::getGpus)
                    .containsExactly(2, 12_288L, 1));
    server.shell("kubectl delete pod tenant -n default --force; kubectl cordon k8");
    await()
        .until(
            () ->
                admin.node("k8").getState() == NODE_STATE_DRAINED
                    && admin.node("k8").getCapacity().getCpus() == 4);
    assertThat(admin.node("k8").getReason()).contains("Cordoned");
    String id = release.submit("--gres=gpu:a100:2", "true");
    assertThat(admin.job(id).getState()).isEqualTo(JOB_STATE_PENDING);
    server.shell("kubectl uncordon k8");
    assertThat(admin.awaitEnd(id).getState()).isEqualTo(JOB_STATE_COMPLETED);
    assertThat(
            release
                .podsOf(id)
                .getFirst()
                .getSpec()
                .getContainers()
                .getFirst()
                .getResources()
                .getLimits())
        .containsEntry("nvidia.com/gpu", new Quantity("2"));

    String lasting = release.submit("-w k8", "echo up; " + Client.untilExists("back"));
    awaitUp(lasting);
    HasMetadata node = server.client.nodes().withName("k8").get();
    server.patch(
        node, "status", "{'status': {'conditions': [{'type': 'Ready', 'status': 'Unknown'}]}}");
    await().until(() -> admin.node("k8").getState() == NODE_STATE_NOT_RESPONDING);
    Files.createFile(server.folder.resolve("back"));
    server.patch(
        node, "status", "{'status': {'conditions': [{'type': 'Ready', 'status': 'True'}]}}");
    assertThat(admin.awaitEnd(lasting))
        .extracting(Job::getState, Job::getAttempt)
        .containsExactly(JOB_STATE_COMPLETED, 1);
  }

  @Test
  void aTemplateShapesPodsAndTheNamespacesProfileStillHolds() throws IOException {
    String template =
        """
        {apiVersion: v1, kind: PodTemplate, metadata: {name: big, namespace: allot-jobs}, template: {spec: {
          tolerations: [{key: gpu, operator: Exists}], imagePullSecrets: [{name: pull}], volumes: [{name: shm, %s}],
          containers: [{name: any, image: any, securityContext: {runAsUser: 0}, volumeMounts: [{name: shm, mountPath: /dev/shm}]},
            {name: beside, image: any, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}}
        ---
        {apiVersion: allot.dev/v1, kind: Partition, metadata: {name: shaped}, spec: {nodes: k1, containers: {image: shell, podTemplate: big, scriptOn: every_pod}}}
        """;
    server.apply(template.formatted("emptyDir: {medium: Memory}"));
    server.shell("kubectl wait --for=condition=Ready partition/shaped");
    Job job = admin.awaitEnd(release.submit("-p shaped", "true"));
    assertThat(job.getState()).as(job.getMessage()).isEqualTo(JOB_STATE_COMPLETED);
    PodSpec spec = release.podsOf(job.getId()).getFirst().getSpec();
    assertThat(spec.getImagePullSecrets()).hasSize(1);
    assertThat(spec.getTolerations()).anyMatch(one -> "gpu".equals(one.getKey()));
    assertThat(spec.getContainers().getFirst().getSecurityContext().getRunAsUser()).isNull();

    server.shell("kubectl delete podtemplate big -n allot-jobs");
    assertThat(admin.awaitEnd(release.submit("-p shaped", "true")).getMessage())
        .contains("PodTemplate big");
    server.apply(template.formatted("hostPath: {path: /data}"));
    assertThat(admin.awaitEnd(release.submit("-p shaped", "true")).getMessage())
        .contains("violates PodSecurity");
  }

  @Test
  void aProgramGetsTermAndTimeAlthoughItsScriptEndsAtOnce() throws IOException {
    String id =
        release.submit(
            "",
            "sh -c 'trap \"touch termed; until [ -e allowed ]; do sleep 0.05; done; echo saved; exit\" TERM; echo up; while :; do sleep 0.05; done'");
    awaitUp(id);
    Pod pod = release.podsOf(id).getFirst();
    assertThat(pod.getMetadata().getAnnotations())
        .containsEntry("karpenter.sh/do-not-disrupt", "true");
    assertThat(pod.getSpec().getTolerations())
        .filteredOn(one -> "NoExecute".equals(one.getEffect()))
        .hasSize(2)
        .allMatch(one -> one.getTolerationSeconds() == null);
    release.shell("scancel " + id);
    await().until(() -> Files.exists(server.folder.resolve("termed")));
    Files.createFile(server.folder.resolve("allowed"));
    admin.awaitEnd(id);
    assertThat(release.shell("allot logs " + id)).endsWith("saved");
  }

  @Test
  void aNodeIsInNoPartitionWhosePodsItWouldTurnAway() throws IOException {
    server.shell(
        "kubectl taint node k6 site=x:NoExecute; kubectl taint node k4 only=allot:NoSchedule; kubectl label node k4 k6 disk=fast");
    await().until(() -> admin.node("k6").getReason().contains("Tainted in Kubernetes with site"));
    server.apply(
        """
        {apiVersion: v1, kind: PodTemplate, metadata: {name: fast, namespace: allot-jobs}, template: {spec: {
          nodeSelector: {disk: fast}, tolerations: [{key: site, operator: Exists}], containers: [{name: any, image: any}]}}}
        ---
        {apiVersion: allot.dev/v1, kind: Partition, metadata: {name: fast}, spec: {nodes: ALL, containers: {image: shell, podTemplate: fast, scriptOn: every_pod}}}
        """);
    server.shell("kubectl wait --for=condition=Ready partition/fast");
    await().until(() -> admin.node("k6").getState() == NODE_STATE_IDLE);
    Job job = admin.awaitEnd(release.submit("-p fast -N2", "true"));
    assertThat(job.getState()).isEqualTo(JOB_STATE_COMPLETED);
    assertThat(job.getAllocationList()).map(share -> share.getNode()).containsExactly("k4", "k6");
    assertThatThrownBy(() -> release.submit("-N8", "true")).hasMessageContaining("could never run");
    server.shell(
        "kubectl taint node k6 site-; kubectl taint node k4 only-; kubectl delete partition fast; kubectl delete podtemplate fast -n allot-jobs");
    await().until(() -> admin.node("k6").getBackend().getUnfitPodTemplatesCount() == 0);
  }

  @Test
  void aQuotaThatIsFullForNowIsWaitedForAndOneThatIsTooSmallIsNot() throws IOException {
    server.shell(
        "kubectl create quota few --hard=pods=3 -n allot-jobs; kubectl wait -n allot-jobs quota/few --for=jsonpath={.status.hard.pods}=3");
    try {
      String first = release.submit("-N2", "echo up; " + Client.untilExists("room"));
      awaitUp(first);
      String second = release.submit("-N2", "true");
      await().until(() -> release.podsOf(second).size() == 1);
      Files.createFile(server.folder.resolve("room"));
      assertThat(admin.awaitEnd(second))
          .extracting(Job::getState, Job::getAttempt)
          .containsExactly(JOB_STATE_COMPLETED, 1);
      assertThat(admin.awaitEnd(release.submit("-N4", "true")).getMessage())
          .contains("exceeded quota: few");
    } finally {
      server.shell("kubectl delete quota few -n allot-jobs");
    }
  }

  @Test
  void theDoctorSaysWhenNoNodeCanRunAJob() throws IOException {
    server.shell("kubectl taint node --all node-role.kubernetes.io/control-plane:NoSchedule");
    await().until(() -> admin.call("GET", "diagnosis", "").contains("No node can run a job."));
    server.shell(
        "kubectl taint node --all node-role.kubernetes.io/control-plane-; kubectl label node --all node-role.kubernetes.io/control-plane=");
    await()
        .until(
            () ->
                admin
                        .nodes()
                        .listNodes(ListNodesRequest.getDefaultInstance())
                        .getNodesList()
                        .stream()
                        .filter(node -> node.getState() == NODE_STATE_IDLE)
                        .count()
                    == 8);
  }

  @Test
  void whatPodsCannotDoIsSaid() throws IOException {
    Job job =
        admin
            .as("bob", Role.ROLE_USER)
            .jobs()
            .submitJob(Client.script(server.folder, "true").build());
    assertThat(job.getWarningsList()).anyMatch(warning -> warning.contains("no uid"));
    assertThat(admin.awaitEnd(job.getId()).getMessage()).contains("No uid is on record for bob");
    assertThatThrownBy(() -> release.submit("--container-image=./a.sif", "true"))
        .hasMessageContaining("takes only images in a registry");
    String id = release.submit("", FOR_EVER);
    awaitUp(id);
    assertThat(release.shell("! scancel -s USR1 " + id + " && ! allot suspend " + id))
        .contains("kubernetes, cannot signal a job", "kubernetes, cannot suspend a job");
  }

  private void awaitUp(String id) {
    await()
        .until(() -> admin.http("GET", "/v1/jobs/" + id + "/output", "").body().contains("up\n"));
  }

  private void restore(String node, String leaf) {
    await().until(() -> admin.http("GET", "/v1/nodes/" + node, "").statusCode() == 404);
    release.kubelet.addNode(node, leaf, 0);
    await().ignoreExceptions().until(() -> admin.node(node).getState() == NODE_STATE_IDLE);
  }
}
