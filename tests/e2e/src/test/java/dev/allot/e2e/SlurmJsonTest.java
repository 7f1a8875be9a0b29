package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.JobState;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Slurm's JSON, from slurmrestd's routes and from --json. */
@OnSharedCluster
class SlurmJsonTest {
  private static final String SLURM = "/slurm/v0.0.44/";
  private final Up cluster = Up.shared();
  @TempDir Path work;

  @Test
  void aPortalSubmitsReadsAndFindsAJobInTheHistory() throws Exception {
    JsonNode submitted =
        call(
            200,
            "POST",
            SLURM + "job/submit",
            """
            {"job": {"script": "#!/bin/sh\\necho $WORD $1; exit 3", "argv": ["x", "two"], "name": "rest", "tasks": 2,
              "time_limit": {"set": true, "number": 5}, "environment": ["WORD=one"], "standard_output": "out",
              "current_working_directory": "%s"}}\
            """
                .formatted(work));
    String id = submitted.at("/job_id").asString();
    cluster.admin.awaitEnd(id);
    assertThat(work.resolve("out")).hasContent("one two");

    JsonNode job = call(200, "GET", SLURM + "job/" + id, "").at("/jobs/0");
    assertThat(
            texts(
                job,
                "/name",
                "/job_state/0",
                "/time_limit/number",
                "/tasks/number",
                "/exit_code/return_code/number"))
        .containsExactly("rest", "FAILED", "5", "2", "3");
    assertThat(command("scontrol --json show job " + id).at("/jobs/0/start_time"))
        .isEqualTo(job.at("/start_time"));

    JsonNode recorded = call(200, "GET", "/slurmdb/v0.0.44/jobs?job_name=rest", "").at("/jobs/0");
    assertThat(texts(recorded, "/job_id", "/state/current/0", "/time/limit/number"))
        .containsExactly(id, "FAILED", "5");
    assertThat(command("sacct --json -j " + id).at("/jobs/0/time")).isEqualTo(recorded.at("/time"));
  }

  @Test
  void aHeldJobIsListedAndCancelled() throws Exception {
    String id = cluster.shell(work, "sbatch --parsable -H -J 'a \"b\"' --wrap true");

    assertThat(
            texts(
                command("squeue --json -j " + id).at("/jobs/0"),
                "/name",
                "/job_state/0",
                "/state_reason"))
        .containsExactly("a \"b\"", "PENDING", "JobHeldUser");
    assertThat(cluster.shell(work, "squeue --yaml -j " + id)).contains("job_id: " + id);
    assertThat(
            call(200, "GET", SLURM + "jobs", "")
                .at("/jobs")
                .valueStream()
                .map(job -> job.at("/job_id").asString()))
        .contains(id);

    call(200, "DELETE", SLURM + "job/" + id, "");
    assertThat(cluster.admin.job(id).getState()).isEqualTo(JobState.JOB_STATE_CANCELLED);
  }

  @Test
  void theClusterIsDescribed() throws Exception {
    assertThat(call(200, "GET", SLURM + "ping/", "").at("/pings/0/responding").asBoolean())
        .isTrue();
    assertThat(call(200, "GET", SLURM + "nodes", "").at("/nodes")).hasSize(4);
    assertThat(texts(call(200, "GET", SLURM + "node/n2", ""), "/nodes/0/name", "/nodes/0/cpus"))
        .containsExactly("n2", "1");
    assertThat(
            texts(
                call(200, "GET", SLURM + "partitions", ""),
                "/partitions/0/name",
                "/partitions/0/nodes/total"))
        .containsExactly("batch", "4");
    assertThat(command("sinfo --json").at("/sinfo/0/partition/name").asString()).isEqualTo("batch");
  }

  @Test
  void errorsHaveSlurmsShapeAndNameTheirCause() throws Exception {
    assertThat(call(404, "GET", SLURM + "job/987654321", "").at("/errors/0/error_number").asInt())
        .isEqualTo(2017);
    assertThat(
            call(
                    400,
                    "POST",
                    SLURM + "job/submit",
                    "{\"job\": {\"script\": \"#!/bin/sh\", \"nosuch\": 1}}")
                .at("/errors/0/description")
                .asString())
        .contains("job.nosuch");
    call(501, "GET", SLURM + "shares", "");
  }

  @Test
  void aUserCannotActUnderAnotherName() throws Exception {
    String token = cluster.admin.as("ada", Role.ROLE_USER).token();

    assertThat(send("GET", SLURM + "jobs", "", "ada", token).statusCode()).isEqualTo(200);
    assertThat(send("GET", SLURM + "jobs", "", "root", token).statusCode()).isEqualTo(403);
    assertThat(send("GET", SLURM + "jobs", "", "ada", "wrong").statusCode()).isEqualTo(401);
  }

  private static List<String> texts(JsonNode node, String... pointers) {
    return Stream.of(pointers).map(pointer -> node.at(pointer).asString()).toList();
  }

  private JsonNode command(String line) throws IOException {
    return JsonMapper.shared().readTree(cluster.shell(work, line));
  }

  private JsonNode call(int status, String method, String path, String body) throws Exception {
    HttpResponse<String> response = send(method, path, body, Product.USER, cluster.admin.token());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    return JsonMapper.shared().readTree(response.body());
  }

  private HttpResponse<String> send(
      String method, String path, String body, String user, String token) throws Exception {
    return cluster
        .admin
        .web()
        .send(
            HttpRequest.newBuilder(URI.create(cluster.admin.url() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Content-Type", "application/json")
                .header("X-SLURM-USER-NAME", user)
                .header("X-SLURM-USER-TOKEN", token)
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
