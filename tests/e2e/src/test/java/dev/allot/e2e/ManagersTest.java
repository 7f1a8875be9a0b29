package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListManagersRequest;
import dev.allot.api.v1.Manager;
import dev.allot.api.v1.ManagerHealth;
import dev.allot.api.v1.ManagerServiceGrpc;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.NodeState;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Starts;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Allot over a toy resource manager, a monitor and a licence server, all of them scripts or files.
 */
@Tag("faults")
class ManagersTest {
  /**
   * It logs each action, runs jobs for real, and runs a file "before-ACTION" or "after-ACTION" if
   * there is one.
   */
  private static final String TOY =
      """
  #!/bin/bash
  cd "$(dirname "$0")"
  action=$1; shift
  [ ! -e before-$action ] || . ./before-$action
  state() { echo "$2" >"state.$1.$BASHPID" && mv "state.$1.$BASHPID" "state/$1"; }
  case $action in
    nodes) cat nodes.wiki ;;
    jobs) for id in $(ls state); do echo "$id $(cat "jobs/$id") $(cat "state/$id")"; done ;;
    submit) id=toy.$$; echo "$*" >jobs/$id; state $id STATE=Idle; echo $id ;;
    start)
      running="TASKLIST=$2 STARTTIME=$(date +%s)"
      state $1 "STATE=Running $running"
      program=$(grep -o 'EXEC=[^ ]*' jobs/$1 | cut -d= -f2)
      ( [ "$program" ] || exit; "$program"; status=$?; ! grep -q Running state/$1 || state $1 "STATE=Completed $running EXITCODE=$status" ) </dev/null >/dev/null 2>&1 &
      echo ok ;;
    cancel) grep -q Running state/$1 && state $1 STATE=Vacated || state $1 STATE=Removed; echo ok ;;
    requeue) state $1 STATE=Idle; echo ok ;;
    *) echo "did $action $*" ;;
  esac
  [ $# = 0 ] || echo "$action $*" >>calls
  [ ! -e after-$action ] || . ./after-$action
  """;

  private static final String SETTINGS =
      """
  allot.managers:
    toy:
      urls: {cluster-query: TOY nodes, workload-query: TOY jobs, job-submit: TOY submit, job-start: TOY start,
        job-cancel: TOY cancel, job-requeue: TOY requeue, job-modify: TOY modify, job-signal: TOY signal,
        job-suspend: TOY suspend, job-resume: TOY resume, node-power: TOY power}
      poll-interval: 200ms
      timeout: 2s
      fail-time: 4s
      script-folder: HERE/scripts
      allow-root: true
      soft-term-signal: USR1
      soft-term-time: 2s
      extension-step: 1s
      most-extension: 2s
    plain:
      urls: {cluster-query: "file://HERE/plain.wiki", workload-query: "file://HERE/plain-jobs.wiki", job-start: TOY other, job-cancel: TOY other}
      poll-interval: 200ms
    watcher:
      urls: {cluster-query: "file://HERE/watcher.wiki"}
      poll-interval: 200ms
      drain-when: [temp > 90]
      features: {cool: temp < 50}
    flexlm:
      urls: {licence-query: "file://HERE/lmstat"}
      poll-interval: 200ms
  """;
  private static final String ME = System.getProperty("user.name");
  private static Path folder;
  private static String database;
  private static Up cluster;

  @BeforeAll
  static void startOverTheToy() throws IOException, SQLException {
    folder = Scratch.folder("managers");
    database = TestDatabases.create();
    Files.createDirectories(folder.resolve("jobs"));
    Files.createDirectories(folder.resolve("state"));
    put("toy", TOY);
    put("calls", "");
    put(
        "nodes.wiki",
        "t1 STATE=Idle CPROC=4 CMEMORY=4096\nt2 STATE=Idle CPROC=4 CMEMORY=4096 FEATURE=ib:fat\n");
    put("watcher.wiki", "");
    put("plain.wiki", "p1 STATE=Idle");
    put("plain-jobs.wiki", "");
    seats(7, "");
    put(
        "managers.yaml",
        SETTINGS.replace("TOY", "exec://HERE/toy").replace("HERE", folder.toString()));
    put(
        "allot",
        "#!/bin/sh\nALLOT_JAVA_OPTIONS='-Dspring.config.import=managers.yaml "
            + Starts.optionOfUp()
            + "' exec "
            + Product.HOME.resolve("allot")
            + " \"$@\"\n");
    start();
    run(
        "echo '{kind: Partition, name: toy, nodes: ALL, manager: toy, defaultTime: 10m}' | allot apply -f -");
    run("echo '{kind: Partition, name: plain, nodes: ALL, manager: plain}' | allot apply -f -");
    run("echo '{kind: Policy, licences: {matlab: 10}}' | allot apply -f -");
  }

  @AfterEach
  void mendTheToy() throws IOException {
    run("rm -f before-* after-*");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aJobOfAllotsRunsOnTheManagersNodesAndIsCharged() throws IOException {
    String id =
        cluster.admin.submit(
            Client.script(
                    folder,
                    "#SBATCH -p toy -A toys -n 6 -o 'it is.out'\necho \"$1 $ODD $ALLOT_JOB_ID\"; exit 3")
                .addArgs("a'; touch no")
                .putEnvironment("ODD", "$(x)"));
    Job job = cluster.admin.awaitEnd(id);
    assertThat(job.getState()).isEqualTo(JobState.JOB_STATE_FAILED);
    assertThat(job.getExitCode()).isEqualTo(3);
    assertThat(folder.resolve("it is.out")).hasContent("a'; touch no $(x) " + id);
    assertThat(calls("start " + toyId(id)))
        .singleElement()
        .asString()
        .matches("start \\S+ (t[12],){5}t[12] " + ME);
    assertThat(run("sinfo -h -N -o '%N %R'").lines())
        .containsExactlyInAnyOrder("n1 batch", "p1 plain", "t1 toy", "t2 toy");
    cluster.admin.awaitLedger(job.getAccount());
    Waiting.await().untilAsserted(() -> assertThat(folder.resolve("scripts")).isEmptyDirectory());
  }

  @Test
  void adoptedJobsWaitTheirTurnAndCancellingWorksFromEitherSide() throws IOException {
    String first = adopt("wide.1", "TASKS=8", "STATE=Idle");
    awaitCall("start wide.1");
    String second = adopt("wide.2", "TASKS=8", "STATE=Idle");
    String third = adopt("wide.3", "TASKS=8", "STATE=Hold");
    String fourth = adopt("wide.4", "TASKS=8", "STATE=Hold");
    assertThat(cluster.admin.job(second).getState()).isEqualTo(JobState.JOB_STATE_PENDING);
    run("./toy cancel wide.3; scancel " + fourth);
    cluster.admin.awaitState(third, JobState.JOB_STATE_CANCELLED);
    awaitCall("cancel wide.4");
    run("./toy cancel wide.1");
    cluster.admin.awaitState(first, JobState.JOB_STATE_CANCELLED);
    awaitCall("start wide.2");
    run("scancel " + second);
    cluster.admin.awaitState(second, JobState.JOB_STATE_CANCELLED);
    assertThat(folder.resolve("state/wide.2")).hasContent("STATE=Vacated");
    assertThat(calls("start wide")).hasSize(2);
  }

  @Test
  void aJobThatIsFoundRunningIsChargedFromItsStartAndCanBeSuspendedAndRequeued()
      throws IOException {
    String id =
        adopt(
            "early.1",
            "TASKS=3",
            "STATE=Running TASKLIST=t2,t2,t1 STARTTIME=" + (Instant.now().getEpochSecond() - 300));
    Job job =
        Waiting.await()
            .until(() -> cluster.admin.job(id), one -> one.getRunTime().getSeconds() >= 300);
    assertThat(job.getAllocationList())
        .extracting(NodeShare::getNode, NodeShare::getTasks)
        .containsExactly(tuple("t2", 2), tuple("t1", 1));
    run("scontrol suspend " + id);
    awaitCall("suspend early.1");
    run("scontrol resume " + id);
    awaitCall("resume early.1");
    run("scontrol requeue " + id);
    awaitCall("start early.1");
    put("state/early.1", "STATE=Completed EXITCODE=0");
    assertThat(cluster.admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(calls("cancel early.1")).isEmpty();
  }

  @Test
  void aJobIsExtendedWarnedAndThenEnded() throws IOException {
    String id = adopt("slow.1", "TASKS=1 WCLIMIT=6", "STATE=Idle");
    assertThat(cluster.admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_TIMEOUT);
    assertThat(calls("\\w+ slow.1"))
        .containsSubsequence("modify slow.1 WCLIMIT=8", "signal slow.1 USR1", "cancel slow.1");
  }

  @Test
  void callsThatTimeOutAfterTakingEffectAreNotRepeated() throws IOException {
    put("after-submit", "exec tail -f /dev/null");
    put("after-start", "exec tail -f /dev/null");
    try {
      String id = cluster.admin.submit(Client.script(folder, "#SBATCH -p toy\necho ran >>once"));
      assertThat(cluster.admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
      assertThat(folder.resolve("once")).hasContent("ran");
      assertThat(calls("submit NAME=allot-" + id + "-")).hasSize(1);
      assertThat(calls("start " + toyId(id))).hasSize(1);
      assertThat(manager("toy").getLastError())
          .contains("job-start of job " + id, "timed out after 2 s");
    } finally {
      run("rm after-submit after-start");
    }
  }

  @Test
  void aStartThatKeepsFailingLosesNoJob() throws IOException {
    put("before-start", "echo no quorum >&2; exit 1");
    String id = adopt("stuck.1", "TASKS=1", "STATE=Idle");
    String other = adopt("stuck.2", "TASKS=1", "STATE=Idle");
    Waiting.await().until(() -> manager("toy").getHealth() == ManagerHealth.MANAGER_HEALTH_DOWN);
    run("rm before-start");
    Waiting.await()
        .until(() -> Files.readString(folder.resolve("state/stuck.1")).contains("Running"));
    Waiting.await()
        .until(() -> Files.readString(folder.resolve("state/stuck.2")).contains("Running"));
    put("state/stuck.1", "STATE=Completed");
    put("state/stuck.2", "STATE=Completed");
    assertThat(cluster.admin.awaitEnd(other).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(cluster.admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
  }

  @Test
  void brokenQueriesAndARestartLoseNoJobAndStallNothingElse() throws IOException {
    String id =
        cluster.admin.submit(
            Client.script(folder, "#SBATCH -p toy -N 2\n" + Client.untilExists("enough")));
    Waiting.await()
        .until(
            () ->
                cluster.admin.job(id).getStdoutPath().startsWith("/")
                    && !calls("start " + toyId(id)).isEmpty());
    for (Map.Entry<String, String> fault :
        Map.of(
                "exec tail -f /dev/null",
                "timed out",
                "echo dead >&2; exit 7",
                "status 7: \"dead\"",
                "echo '<html>Bad gateway'; exit",
                "line 1 is not an id",
                "exec yes",
                "more than the limit")
            .entrySet()) {
      put("before-jobs", fault.getKey());
      Waiting.await()
          .untilAsserted(
              () ->
                  assertThat(manager("toy").getLastError())
                      .startsWith("workload-query failed")
                      .contains(fault.getValue()));
    }
    put("before-jobs", "exit 1");
    cluster.close();
    start();
    Waiting.await().until(() -> cluster.admin.node("t1").getReason().equals("Manager toy is down"));
    assertThat(run("allot managers"))
        .containsPattern("toy +DOWN")
        .containsPattern("flexlm +UP")
        .contains("exited with status 1");
    assertThat(
            cluster.admin.awaitEnd(cluster.admin.submit(Client.script(folder, "true"))).getState())
        .isEqualTo(JobState.JOB_STATE_COMPLETED);
    run("rm before-jobs; touch enough");
    assertThat(cluster.admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(calls("start " + toyId(id))).hasSize(1);
  }

  @Test
  void aSecondManagerClosesNodesAndItsMetricsDrainAndConstrain() throws IOException {
    put(
        "watcher.wiki",
        "t1 STATE=Down\nt2 STATE=Idle GMETRIC[temp]=40\nn1 STATE=Idle GMETRIC[temp]=95\n");
    try {
      Waiting.await()
          .until(
              () ->
                  cluster
                      .admin
                      .node("t1")
                      .getReason()
                      .equals("Manager watcher says that it is down"));
      assertThat(cluster.admin.node("n1").getReason())
          .isEqualTo("Manager watcher measures temp > 90");
      assertThat(cluster.admin.node("t2").getFeaturesList()).contains("ib", "fat", "cool");
      assertThat(cluster.admin.node("t2").getMetricsMap()).containsEntry("temp", 40.0);
    } finally {
      put("watcher.wiki", "");
    }
    Waiting.await().until(() -> cluster.admin.node("n1").getState() == NodeState.NODE_STATE_IDLE);
  }

  @Test
  void aJobWaitsForSeatsThatAreHeldOutside() throws IOException {
    String id =
        cluster.admin.submit(
            Client.script(folder, "#SBATCH -L matlab:4\n" + Client.untilExists("licensed")));
    assertThat(cluster.admin.job(id).getState()).isEqualTo(JobState.JOB_STATE_PENDING);
    assertThat(run("allot why " + id).replaceAll("\\s+", " "))
        .contains("matlab", "Of the site's 10, 7 are in use outside the cluster");
    seats(6, "");
    cluster.admin.awaitState(id, JobState.JOB_STATE_RUNNING);
    String next = cluster.admin.submit(Client.script(folder, "#SBATCH -L matlab:1\ntrue"));
    assertThat(cluster.admin.job(next).getReason()).isEqualTo("Licenses");
    seats(9, "  " + ME + " n1.example n1 (v1) (server/27000 1), start Fri 10/20 16:40, 4 licenses");
    assertThat(cluster.admin.awaitEnd(next).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    run("touch licensed; allot wait " + id);
  }

  @Test
  void whatAManagerHasNoScriptForIsRefused() throws IOException {
    put("plain-jobs.wiki", "plain.1 STATE=Running TASKLIST=p1 UNAME=" + ME);
    String id = adopted("plain.1");
    cluster.admin.awaitState(id, JobState.JOB_STATE_RUNNING);
    assertThat(run("! scontrol suspend " + id + "; ! scancel -s USR1 " + id))
        .contains("manager plain, cannot suspend a job", "manager plain, cannot signal a job");
    put("plain-jobs.wiki", "plain.1 STATE=Completed");
    assertThat(cluster.admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
  }

  @Test
  void onlyAnAdministratorCallsAManager() throws IOException, InterruptedException {
    String body = "{'call': 'MANAGER_CALL_NODE_POWER', 'arguments': ['t1,t2', 'off; true']}";
    assertThat(cluster.admin.call("POST", "managers/toy:call", body))
        .contains("did power t1,t2 off; true");
    assertThat(
            cluster
                .admin
                .as("ada", Role.ROLE_USER)
                .http("POST", "/v1/managers/toy:call", body.replace('\'', '"'))
                .statusCode())
        .isEqualTo(403);
  }

  private static void start() throws IOException {
    cluster = new Up(folder.resolve("allot"), folder, "--cpus=2", "--database-url=" + database);
  }

  private static String run(String commands) throws IOException {
    return cluster.shell(folder, commands);
  }

  private static void put(String file, String text) throws IOException {
    Path draft = Files.writeString(folder.resolve("draft"), text);
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.move(draft, folder.resolve(file), StandardCopyOption.ATOMIC_MOVE);
  }

  private static void seats(int inUse, String checkouts) throws IOException {
    put(
        "lmstat",
        "Users of MATLAB:  (Total of 10 licenses issued;  Total of %d licenses in use)%n%s%n"
            .formatted(inUse, checkouts));
  }

  private static List<String> calls(String start) throws IOException {
    return Files.readAllLines(folder.resolve("calls")).stream()
        .filter(line -> line.matches(start + ".*"))
        .toList();
  }

  private static void awaitCall(String start) {
    Waiting.await().until(() -> !calls(start).isEmpty());
  }

  private static String toyId(String job) throws IOException {
    return run("cd jobs; grep -ls NAME=allot-" + job + "- * || echo none");
  }

  private static Manager manager(String name) {
    return cluster
        .admin
        .stub(ManagerServiceGrpc::newBlockingStub)
        .listManagers(ListManagersRequest.getDefaultInstance())
        .getManagersList()
        .stream()
        .filter(one -> one.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Submits a job to the toy, and gives its id in Allot. */
  private static String adopt(String id, String request, String state) throws IOException {
    put("jobs/" + id, "UNAME=" + ME + " " + request);
    put("state/" + id, state);
    return adopted(id);
  }

  private static String adopted(String id) {
    return Waiting.await()
        .until(
            () ->
                cluster.admin.list(ListJobsRequest.newBuilder()).stream()
                    .filter(job -> job.getName().equals(id))
                    .findFirst(),
            Optional::isPresent)
        .orElseThrow()
        .getId();
  }
}
