package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.FakeCluster.Result;
import dev.allot.cli.shell.TerminalFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class AllotCommandTest {
  @TempDir Path directory;
  private FakeCluster cluster;

  @BeforeEach
  void start() throws IOException {
    cluster = new FakeCluster(directory);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  private static final String RUNNING = "{'id': '7', 'state': 'JOB_STATE_RUNNING'}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "submit",
        "jobs",
        "show",
        "logs",
        "wait",
        "cancel",
        "hold",
        "release",
        "requeue",
        "signal",
        "update",
        "nodes",
        "nodes drain",
        "nodes resume",
        "nodes fence",
        "nodes delete",
        "partitions",
        "partitions create",
        "nodes update",
        "qos",
        "reservations",
        "policy",
        "topology",
        "topology set",
        "apply",
        "delete",
        "pause",
        "resume",
        "usage",
        "why",
        "plan",
        "account",
        "account members add",
        "award",
        "award import",
        "award quotas export",
        "programme set",
        "shares",
        "profile",
        "profile run",
        "profile show",
        "profile import",
        "profile delete",
        "token create",
        "completion"
      })
  void helpHasExamplesAndNeedsNoCluster(String command) {
    cluster.environment.clear();
    Result help = cluster.run("allot " + command + " --help");
    assertThat(help.status()).isZero();
    assertThat(help.out()).contains("Usage: allot " + command, "Examples:");
  }

  @Test
  void listsAndCompletesItsCommands() {
    assertThat(cluster.run("allot").out())
        .contains("Start a whole cluster on this machine", "partitions");
    assertThat(cluster.run("allot completion zsh").out())
        .contains("--cpus-per-task", "--request-id", "drain");
    assertThat(cluster.run("allot jbos").status()).isEqualTo(2);
  }

  @Test
  void helpIsACommandToo() {
    assertThat(cluster.run("allot help")).isEqualTo(cluster.run("allot --help"));
    assertThat(cluster.run("allot help nodes drain"))
        .isEqualTo(cluster.run("allot nodes drain --help"));
  }

  @Test
  void aMistypedWordIsNamedWithWhatWouldDo() {
    assertThat(cluster.run("allot jbos").err()).contains("unknown command 'jbos'", "jobs, show");
    assertThat(cluster.run("allot nodes n1").err()).contains("unknown command 'n1'", "drain");
    assertThat(cluster.run("allot jobs --stat running").err())
        .contains("unknown option '--stat'; did you mean --state?");
    assertThat(cluster.run("allot show 1 2").err()).contains("unexpected argument '2'");
  }

  @Test
  void saysHowToConnect() {
    assertThat(cluster.refuse(401, "The token has expired.").run("allot cancel 1 2").err())
        .contains("expired", "ALLOT_TOKEN")
        .hasLineCount(1);
    cluster.environment.put("ALLOT_URL", "localhost:1");
    assertThat(cluster.run("allot jobs").err()).contains("such as http://");
    cluster.environment.remove("ALLOT_URL");
    assertThat(cluster.run("allot jobs").err()).contains("ALLOT_URL is not set", ". .allot/env");
  }

  @Test
  void aStoppedClusterIsAnOutage() {
    cluster.environment.put("ALLOT_RETRY_SECONDS", "0");
    cluster.close();
    Result result = cluster.run("allot nodes");
    assertThat(result.status()).isEqualTo(75);
    assertThat(result.err()).contains("cannot reach");
  }

  @Test
  void usersTextCannotActOnTheTerminal() {
    String page =
        "{'jobs': [{'id': '7', 'state': 'JOB_STATE_FAILED', 'exitCode': 3, 'name': 'a\\u001b[2J\\n\\u009b\\u202e'}]}";
    assertThat(cluster.answer(page).run("allot jobs").out())
        .hasLineCount(2)
        .contains("a?[2J???", "exit code 3");
    assertThat(cluster.answer(page).run("allot jobs --json").out())
        .contains("a\\u001b[2J\\n\\u009b\\u202e");
    assertThat(cluster.refuse(400, "a\\u001bb").run("allot show 7").err()).contains("a?b");
  }

  @Test
  void aTerminalGetsColoursAndNoOtherControls() throws IOException {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    try (OutputStream filter = new TerminalFilter(shown)) {
      filter.write(
          "\u001b[1;31mré°d\u001b[m\t\u001b[2J\u001b]0;t\u0007\u009b\u001b\u001b[6n\r\n"
              .getBytes(UTF_8));
    }
    assertThat(shown.toString(UTF_8)).isEqualTo("\u001b[1;31mré°d\u001b[m\t?[2J?]0;t????[6n\r\n");
  }

  @Test
  void logsResumeAtTheByteWhereTheyBrokeOff() {
    Result result =
        cluster
            .answer(RUNNING)
            .breakAfter("é1\n")
            .refuse(503, "No leader.")
            .answer("2\n")
            .run("allot logs -f 7");
    assertThat(result.out()).isEqualTo("é1\n2\n");
    assertThat(result.status()).isZero();
    assertThat(cluster.lines().getLast()).isEqualTo("GET /v1/jobs/7/output?offset=4&follow=true");
  }

  @Test
  void waitOutlivesARestartAndExitsWithTheResult() {
    cluster
        .answer(RUNNING)
        .breakAfter("id: 1\n")
        .refuse(503, "No leader.")
        .answer(RUNNING)
        .answer("")
        .answer("{'id': '7', 'state': 'JOB_STATE_FAILED', 'signal': 9}");
    Result result = cluster.run("allot wait 7");
    assertThat(result.status()).isEqualTo(137);
    assertThat(result.out()).isEqualTo("Job 7 is FAILED (signal 9)\n");
    assertThat(
            cluster
                .answer("{'id': '7', 'state': 'JOB_STATE_TIMEOUT', 'exitCode': 0}")
                .run("allot wait 7")
                .status())
        .isEqualTo(1);
  }

  @Test
  void submitFollowsTheOutput() throws IOException {
    cluster.answer(RUNNING).answer("hello\n").answer("{'id': '7', 'state': 'JOB_STATE_COMPLETED'}");
    assertThat(
            cluster.run(
                "allot submit -f --request-id r -c 2 - --json", "#!/bin/sh\n".getBytes(UTF_8)))
        .isEqualTo(new Result(0, "hello\n", "Submitted job 7\n"));
    assertThat(cluster.requests.getFirst().submission().getRequestId()).isEqualTo("r");
    assertThat(cluster.requests.getFirst().submission().getArgsList()).containsExactly("--json");
  }

  @Test
  void aSignalIsNeverSentTwice() {
    assertThat(cluster.hangUp().run("allot signal -s usr1 7").err()).contains("may have been done");
    assertThat(cluster.requests).hasSize(1);
  }

  @Test
  void oneRefusalDoesNotStopTheRest() {
    assertThat(cluster.refuse(404, "There is no job 6.").answer(RUNNING).run("allot release 6 7"))
        .isEqualTo(new Result(1, "Job 7 is RUNNING\n", "allot: error: There is no job 6.\n"));
  }

  @Test
  void updatesNameOnlyWhatChanges() {
    cluster.answer(RUNNING).run("allot update 7 --comment= -t unlimited -c 2");
    cluster.answer("{}").run("allot partitions update p --no-default");
    assertThat(cluster.lines())
        .containsExactly(
            "PATCH /v1/jobs/7?updateMask=comment%2CtimeLimit%2Cresources.cpusPerTask",
            "PATCH /v1/partitions/p?updateMask=isDefault");
    assertThat(cluster.run("allot update 7").status()).isEqualTo(2);
  }

  @Test
  void anOptionBeforeItsSubcommandIsNotLost() {
    assertThat(cluster.run("allot nodes --json resume n1").err()).contains("give options after it");
    assertThat(cluster.requests).isEmpty();
  }

  @Test
  void drainsAHostList() {
    cluster.answer("{}").answer("{'name': 'n2', 'state': 'NODE_STATE_DRAINED'}");
    assertThat(cluster.run("allot nodes drain n[1-2] -r fan").out())
        .endsWith("Node n2 is DRAINED\n");
    assertThat(cluster.lines())
        .containsExactly("POST /v1/nodes/n1:drain", "POST /v1/nodes/n2:drain");
  }

  @Test
  void aTokenIsAloneOnStandardOutput() {
    assertThat(cluster.answer("{'token': 'abc'}").run("allot token create bob --lifetime 2h").out())
        .isEqualTo("abc\n");
    assertThat(cluster.requests.getFirst().body()).contains("bob", "7200s");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "partitions update batch --default-time ",
        "partitions update batch --max-time ",
        "account set physics --max-time ",
        "account members set physics alice --max-time ",
        "programme set --half-life ",
        "update 7 --time ",
        "update 7 --time-min ",
        "update 7 --switches 2@",
        "token create bob --lifetime ",
        "nodes join-token n1 --lifetime ",
        "submit --wrap true --time ",
        "submit --wrap true --time-min ",
        "submit --wrap true --switches 2@",
        "plan --wrap true --time "
      })
  void everyLengthOfTimeTakesAUnitOrSlurmsNotation(String command) {
    for (String time : List.of("2h", "7200s", "120", "2:00:00")) {
      assertThat(cluster.answer("{}").run("allot " + command + time).status()).isZero();
      assertThat(cluster.requests.getLast().body()).contains("7200s");
    }
  }

  @Test
  void sbatchTakesOnlySlurmsNotation() {
    assertThat(cluster.run("sbatch --wrap true --time 2h").err()).contains("'2h' is not a time");
  }
}
