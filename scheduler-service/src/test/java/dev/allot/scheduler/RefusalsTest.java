package dev.allot.scheduler;

import static dev.allot.testing.Client.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.testing.Client;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest {
  private final Client api = TestCluster.shared().admin;
  @TempDir Path work;

  static Stream<Arguments> badSubmissions() {
    String good = "\"script\": \"#!/bin/sh\\ntrue\"";
    return Stream.of(
        Arguments.of("{" + good + ",\n oops}", "line 2"),
        Arguments.of("{" + good + ", \"scirpt\": 1}", "scirpt"),
        Arguments.of("{}", "script"),
        Arguments.of("{" + good + ", \"array\": \"5-1\"}", "backwards"),
        Arguments.of("{" + good + ", \"array\": \"" + "1,".repeat(1 << 16) + "1\"}", "131,072"),
        Arguments.of("{" + good + ", \"dependency\": \"afterok:999999\"}", "no job 999999"),
        Arguments.of(
            "{" + good + ", \"resources\": {\"constraint\": \"a&\"}}", "resources.constraint"),
        Arguments.of("{" + good + ", \"resources\": {\"switchWait\": \"5s\"}}", "without switches"),
        Arguments.of("{\"script\": \"#!/bin/sh\\n\\n#SBATCH --time=soon\"}", "line 3"),
        Arguments.of("{\"script\": \"#!/bin/sh\\n#SBATCH --colour=red\"}", "--colour"),
        Arguments.of(
            "{" + good + ", \"resources\": {\"cpusPerTask\": 2}}", "resources.cpusPerTask"),
        Arguments.of("{" + good + ", \"resources\": {\"nodes\": -1}}", "resources.nodes"),
        Arguments.of("{" + good + ", \"workDir\": \"relative\"}", "workDir"),
        Arguments.of("{" + good + ", \"name\": \"a\\u0000b\"}", "name"),
        Arguments.of("{\"script\": \"#!/bin/sh\\n" + "#".repeat(4 << 20) + "\"}", "4 MiB"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badSubmissions")
  void badInputIsNamedAndNothingIsStored(String body, String named) throws Exception {
    int before = api.list(ListJobsRequest.newBuilder()).size();

    HttpResponse<String> answer = api.http("POST", "/v1/jobs", body);

    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(400);
    assertThat(answer.body()).containsIgnoringCase(named);
    assertThat(api.list(ListJobsRequest.newBuilder())).hasSize(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/v1/jobs", "/v1/jobs:watch", "/v1/nodes", "/v1/partitions", "/v1/usage"})
  void everyCallNeedsAToken(String path) throws Exception {
    HttpResponse<String> answer = new Client(api.url(), api.channel(), "").http("GET", path, "");

    assertThat(answer.statusCode()).isEqualTo(401);
    assertThat(answer.body()).contains("Authorization: Bearer");
  }

  @Test
  void aUserSeesOthersJobsButNotTheirScriptsAndChangesNothing() throws Exception {
    String id = api.submit(script(work, "echo secret"));
    api.awaitEnd(id);
    Client other = api.as("someone", Role.ROLE_USER);

    assertThat(other.job(id).getScript()).isEmpty();
    assertThat(
            List.of(
                other.http("GET", "/v1/jobs/" + id + "?view=JOB_VIEW_FULL", ""),
                other.http("GET", "/v1/jobs/" + id + "/output", ""),
                other.http("POST", "/v1/jobs/" + id + ":requeue", "{}"),
                other.http("GET", "/v1/usage?user=" + TestCluster.USER, ""),
                other.http("POST", "/v1/nodes/n1:drain", "{\"reason\": \"mine\"}"),
                other.http("PATCH", "/v1/policy", "{\"paused\": true}"),
                other.http("PUT", "/v1/topology", "{}"),
                other.http("POST", "/v1/tokens", "{\"role\": \"ROLE_ADMINISTRATOR\"}"),
                api.as("n1", Role.ROLE_AGENT).http("GET", "/v1/jobs", "")))
        .extracting(HttpResponse::statusCode)
        .containsOnly(403);
  }

  @Test
  void aJobOfAUserWhomTheNodeDoesNotKnowNeverStarts() {
    Client unknown = api.as("no-such-user", Role.ROLE_USER);

    Job job = unknown.awaitEnd(unknown.submit(script(work, "touch ran")));

    assertThat(job.getMessage()).contains("no-such-user");
    assertThat(work).isEmptyDirectory();
  }

  @Test
  void aRequestIdGivesOneJobEvenWhenSentAtOnceOrAfterItsEnd() {
    SubmitJobRequest.Builder request = script(work, "echo ran >> runs").setRequestId("once");

    Set<String> ids =
        IntStream.range(0, 16).mapToObj(_ -> request.clone()).toList().parallelStream()
            .map(api::submit)
            .collect(Collectors.toSet());
    api.awaitEnd(ids.iterator().next());

    assertThat(ids).containsExactly(api.submit(request));
    assertThat(work.resolve("runs")).hasContent("ran");
    assertThatThrownBy(() -> api.submit(script(work, "false").setRequestId("once")))
        .hasMessageContaining("ALREADY_EXISTS");
  }

  @Test
  void onlyItsOwnerAndAdministratorsSeeAJobsCommandLine() throws Exception {
    Client admin = TestCluster.shared().admin;
    Client owner = admin.as("wrapper", Role.ROLE_USER);
    Client stranger = admin.as("onlooker", Role.ROLE_OPERATOR);
    String id =
        owner.submit(
            SubmitJobRequest.newBuilder()
                .setScript("#!/bin/sh")
                .setHold(true)
                .setSubmitLine("sbatch --export=KEY=private"));

    assertThat(List.of(owner.job(id), admin.job(id)))
        .allMatch(job -> job.getSubmitLine().contains("private"));
    assertThat(
            List.of(
                stranger.call("GET", "jobs/" + id, ""),
                stranger.call("GET", "jobs?ids=" + id, ""),
                stranger.call("GET", "jobs/" + id + ":explain", ""),
                stranger.call("POST", "jobs/" + id + ":cancel", "{}")))
        .noneMatch(answer -> answer.contains("private"));
  }
}
