package dev.allot.e2e;

import static dev.allot.testing.Client.script;
import static dev.allot.testing.Client.untilExists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.internal.v1.LoginServiceGrpc;
import dev.allot.api.internal.v1.Pass;
import dev.allot.api.internal.v1.VouchRequest;
import dev.allot.api.v1.GetStepAccessRequest;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.StepServiceGrpc;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs' tokens, login nodes, and what keeps Unix users apart. */
@OnSharedCluster
class IdentityTest {
  private final Up cluster = Up.shared();
  private final Client admin = cluster.admin;
  @TempDir Path work;

  @Test
  void aJobRequeuesItselfWithATokenThatEndsWithItsAttempt() throws Exception {
    String id =
        admin.submit(
            withCommands(
                """
                echo "$ALLOT_TOKEN" >token${SLURM_RESTART_COUNT-0}
                [ -n "$SLURM_RESTART_COUNT" ] || { allot requeue $SLURM_JOB_ID; sleep 200; }
                """
                    + untilExists("go")));
    Client first = bearer(line("token0"));
    Client second = bearer(line("token1"));

    assertThat(second.job(id).getAttempt()).isEqualTo(2);
    assertThat(first.http("GET", "/v1/jobs", "").body()).contains("attempt 1", "is over");
    assertThat(second.node("n1").getName()).isEqualTo("n1");
    second.call("GET", "usage", "");
    assertIsNoAdministrator(second);
    assertThat(second.http("POST", "/v1/tokens", "{}").body()).contains("cannot make tokens");
    String child = second.submit(script(work, "").putEnvironment("ALLOT_TOKEN", second.token()));
    for (String job : List.of(id, child)) {
      assertThat(admin.call("GET", "jobs/" + job + "?view=JOB_VIEW_FULL", ""))
          .contains("#!/bin/sh")
          .doesNotContain(second.token());
    }
    assertThat(admin.awaitEnd(child).getOwner()).isEqualTo(Product.USER);

    Files.createFile(work.resolve("go"));

    assertThat(admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    for (String path : List.of("/v1/jobs", "/v1/nodes", "/v1/usage")) {
      assertThat(second.http("GET", path, "").statusCode()).isEqualTo(401);
    }
  }

  @Test
  void aScriptAndItsTasksUseTheCommands() throws Exception {
    String body =
        """
        #SBATCH -N 2 -o out
        held=$(sbatch --parsable --hold --wrap true)
        scancel $held
        srun sh -c 'echo $ALLOT_URL $ALLOT_TOKEN' | grep -cxF "$ALLOT_URL $ALLOT_TOKEN"
        squeue -h -t all -j $held -o %T
        """;
    admin.awaitEnd(admin.submit(withCommands(body)));

    assertThat(Files.readAllLines(work.resolve("out"))).containsExactly("2", "CANCELLED");
  }

  @Test
  void onlyALoginNodeVouchesAndNeverForAnAdministrator() throws Exception {
    Client login = admin.as("login1", Role.ROLE_LOGIN);

    Pass pass = vouch(login);

    assertThat(pass.getUrl()).isEqualTo(admin.url());
    assertIsNoAdministrator(bearer(pass.getToken()));
    assertThat(login.http("GET", "/v1/jobs", "").statusCode()).isEqualTo(403);
    for (Client other : List.of(admin, admin.as("n1", Role.ROLE_AGENT), bearer(pass.getToken()))) {
      assertThatThrownBy(() -> vouch(other)).hasMessageContaining("PERMISSION_DENIED");
    }
  }

  @Test
  void commandsOnALoginNodeRunAsTheirUnixUser() throws Exception {
    assumeOtherUsers();
    Path socket = Files.createDirectory(work.resolve("run")).resolve("login.sock");
    Files.setPosixFilePermissions(
        work.resolve("run"), PosixFilePermissions.fromString("rwxr-xr-x"));
    String asking = "unset ALLOT_URL ALLOT_TOKEN; export ALLOT_LOGIN_SOCKET=" + socket + "; ";
    try (Child agent = loginAgent(socket, Role.ROLE_AGENT)) {
      agent.awaitOutput("Vouching at");
      assertThat(cluster.shell(work, asking + "squeue || true")).contains("the role login");
    }
    try (Child agent = loginAgent(socket, Role.ROLE_LOGIN)) {
      agent.awaitOutput("Vouching at");
      String body = asking + "USER=root LOGNAME=root sbatch --parsable --wrap true >id";
      admin.as("nobody", Role.ROLE_USER).submit(withCommands(body));

      assertThat(admin.awaitEnd(line("id")).getOwner()).isEqualTo("nobody");
    }
  }

  @Test
  void twoUsersCannotReadSignalOrImpersonateEachOthersJobs() throws Exception {
    assumeOtherUsers();
    Client owner = admin.as("nobody", Role.ROLE_USER);
    String id =
        owner.submit(
            withCommands(
                """
                cat "$0" /proc/$$/environ >/dev/null && echo "$$ $PPID $0 $ALLOT_STEP_ADDRESS" >facts
                """
                    + untilExists("go")));
    line("facts");
    String probes =
        """
        #SBATCH -o probes
        echo "$ALLOT_TOKEN" >token
        read script supervisor file address <facts
        try() { if "$@" >/dev/null 2>&1; then echo "could: $*"; fi; }
        try cat facts
        try cat $file
        try ls ${file%/*}
        try touch ${file%/*}/new
        try cat /proc/$script/environ
        try kill -0 $script
        try kill -0 $supervisor
        ALLOT_STEP_ADDRESS=$address srun touch stepped 2>&1 | cut -d';' -f1
        echo >probed
        """;
    Client other = admin.as("daemon", Role.ROLE_USER);
    String prober = other.submit(withCommands(probes + untilExists("go")));
    line("probed");

    assertThat(Files.readAllLines(work.resolve("probes")))
        .containsExactly("could: cat facts", "srun: error: the credential is not this job's");
    GetStepAccessRequest steps = GetStepAccessRequest.newBuilder().setId(id).build();
    for (Client stranger : List.of(other, bearer(line("token")))) {
      for (String read : List.of("?view=JOB_VIEW_FULL", "/output")) {
        assertThat(stranger.http("GET", "/v1/jobs/" + id + read, "").statusCode()).isEqualTo(403);
      }
      Map.of(
              "jobs/" + id + ":cancel",
              "{}",
              "jobs/" + id + ":requeue",
              "{}",
              "jobs/" + id + ":signal",
              "{\"signal\": \"USR1\"}",
              "tokens",
              "{\"subject\": \"nobody\"}")
          .forEach(
              (path, body) ->
                  assertThatThrownBy(() -> stranger.call("POST", path, body))
                      .hasMessageContaining("PERMISSION_DENIED"));
      assertThatThrownBy(() -> stranger.stub(StepServiceGrpc::newBlockingStub).getStepAccess(steps))
          .hasMessageContaining("You have no running job");
    }
    assertThat(owner.stub(StepServiceGrpc::newBlockingStub).getStepAccess(steps).toString())
        .contains(id + ".1/nobody/");

    Files.createFile(work.resolve("go"));
    admin.awaitEnd(prober);
    assertThat(admin.awaitEnd(id).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(work.resolve("stepped")).doesNotExist();
  }

  private void assumeOtherUsers() throws IOException {
    assumeTrue(Product.USER.equals("root"), "only root can act as other users");
    for (Path step = Product.HOME.toRealPath(); step != null; step = step.getParent()) {
      assumeTrue(
          Files.getPosixFilePermissions(step).contains(PosixFilePermission.OTHERS_EXECUTE),
          "other users cannot reach the commands through " + step);
    }
    Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  private Child loginAgent(Path socket, Role role) throws IOException {
    Path token = Files.writeString(work.resolve("login.token"), admin.as("login1", role).token());
    return new Child(
        work,
        Map.of(),
        List.of(
            Product.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-jar",
            Product.find(Product.HOME.resolve("lib"), "allot-agent-*.jar").toString(),
            "login",
            "--scheduler=" + admin.channel().authority(),
            "--token-file=" + token,
            "--socket=" + socket));
  }

  private SubmitJobRequest.Builder withCommands(String body) {
    return script(work, body)
        .setLoginEnvironment(false)
        .putEnvironment("JAVA_HOME", System.getProperty("java.home"))
        .putEnvironment("PATH", Product.HOME.resolve("bin") + ":/usr/bin:/bin");
  }

  private String line(String file) {
    return Waiting.await()
        .until(() -> Files.readString(work.resolve(file)), text -> text.endsWith("\n"))
        .strip();
  }

  private Client bearer(String token) {
    return new Client(admin.url(), admin.channel(), token);
  }

  private static Pass vouch(Client client) {
    return client
        .stub(LoginServiceGrpc::newBlockingStub)
        .vouch(VouchRequest.newBuilder().setUser(Product.USER).build());
  }

  private static void assertIsNoAdministrator(Client client) throws Exception {
    client.call("GET", "jobs", "");
    for (String path : List.of("/v1/partitions", "/v1/nodes/n1:resume")) {
      assertThat(client.http("POST", path, "{}").statusCode()).as(path).isEqualTo(403);
    }
  }
}
