package dev.allot.e2e;

import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.testing.Client.script;
import static dev.allot.testing.Client.untilExists;
import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each part of a cluster of separate processes is killed while jobs run, wait and arrive. */
@Tag("faults")
class KillTest {
  private static SeparateCluster cluster;
  @TempDir Path work;

  @BeforeAll
  static void start() throws Exception {
    cluster = new SeparateCluster(Scratch.folder("separate"));
    cluster.start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  static List<String> parts() {
    return SeparateCluster.PARTS;
  }

  @ParameterizedTest
  @MethodSource("parts")
  void noJobIsLostRunTwiceOrEndedEarly(String victim) throws Exception {
    List<String> ids = new CopyOnWriteArrayList<>();
    ids.add(submit(victim, "outlives", untilExists("back")));
    ids.add(submit(victim, "ends-meanwhile", untilExists("gone")));
    Thread arrivals =
        Thread.startVirtualThread(
            () ->
                IntStream.range(0, 60)
                    .forEach(i -> ids.add(submit(victim, "short" + i, "sleep 0.1"))));
    await().until(() -> Files.exists(work.resolve("short5")));

    cluster.kill(victim);
    Files.createFile(work.resolve("gone"));
    await().until(() -> Files.readString(work.resolve("ends-meanwhile")).contains("end"));
    cluster.start(victim);
    arrivals.join();
    cluster.whenReachable(() -> cluster.admin.job(ids.getLast()));
    cluster.admin.awaitEnd(ids.getLast());
    Files.createFile(work.resolve("back"));

    assertThat(ids).hasSize(62);
    for (String id : ids) {
      Job job = cluster.admin.awaitEnd(id);
      assertThat(job.getState()).as(job.toString()).isEqualTo(JOB_STATE_COMPLETED);
      assertThat(work.resolve(job.getName())).hasContent("start\nend");
    }
    assertThat(cluster.admin.list(ListJobsRequest.newBuilder().addAccounts(victim))).hasSize(62);
    cluster.admin.awaitLedger(victim);
  }

  @Test
  void policyTopologyAndTheFateOfEndedParentsOutlastTheServices() throws Exception {
    Client api = cluster.admin;
    String failed = api.awaitEnd(api.submit(script(work, "false"))).getId();
    String completed = api.awaitEnd(api.submit(script(work, "true"))).getId();
    api.call("POST", "qos", "{'name': 'kept', 'perUser': {'runningJobs': 3}}");
    api.call("PATCH", "policy", "{'weights': {'age': 12}, 'licences': {'solver': 2}}");
    api.call("PUT", "topology", "{'blocks': {'blocks': [{'name': 'b', 'nodes': 'n1'}]}}");
    api.call("PATCH", "nodes/n1", "{'features': ['kept']}");
    List<String> before = settings();

    for (String part : List.of("scheduler", "node")) {
      cluster.kill(part);
      cluster.start(part);
    }
    SubmitJobRequest.Builder child = script(work, "true").setQos("kept");
    child.getResourcesBuilder().setConstraint("kept").putLicences("solver", 1);
    String never =
        cluster.whenReachable(() -> api.submit(child.setDependency("afterok:" + failed)));
    String killed = api.submit(child.clone().setKillOnInvalidDependency(true));
    String free = api.submit(child.setDependency("afterok:" + completed));

    assertThat(api.awaitEnd(free).getState()).isEqualTo(JOB_STATE_COMPLETED);
    assertThat(api.job(never).getReason()).isEqualTo("DependencyNeverSatisfied");
    assertThat(api.job(killed).getState()).isEqualTo(JobState.JOB_STATE_CANCELLED);
    assertThat(settings()).isEqualTo(before);
  }

  private static List<String> settings() throws Exception {
    return List.of(
        cluster.admin.call("GET", "qos", ""),
        cluster.admin.call("GET", "policy", ""),
        cluster.admin.call("GET", "topology", ""));
  }

  private String submit(String account, String name, String middle) {
    SubmitJobRequest.Builder request =
        script(work, "echo start >> $SLURM_JOB_NAME; " + middle + "; echo end >> $SLURM_JOB_NAME")
            .setName(name)
            .setAccount(account)
            .setRequestId(account + name);
    return cluster.whenReachable(() -> cluster.admin.submit(request));
  }
}
