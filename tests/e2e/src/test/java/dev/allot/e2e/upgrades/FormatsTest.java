package dev.allot.e2e.upgrades;

import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.TaskCount;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * This build against each released format. With -Dallot.record=N it is first recorded as format N.
 */
class FormatsTest {
  @BeforeAll
  static void recordIfAsked() throws Exception {
    Integer number = Integer.getInteger("allot.record");
    if (number != null) {
      new Recorder(Format.numbered(number)).record();
    }
  }

  /** The rest of the API is buf's to check. */
  @ParameterizedTest
  @MethodSource("dev.allot.e2e.upgrades.Format#all")
  void everyRestRouteIsStillThere(Format format) throws Exception {
    List<String> released = format.api().routes();

    assertThat(released).contains("SubmitJob post: \"/v1/jobs\" body: \"*\"");
    assertThat(ApiImage.present().routes()).containsAll(released);
  }

  @ParameterizedTest
  @MethodSource("dev.allot.e2e.upgrades.Format#all")
  void itsClientFindsAllAsItWasAndItsJobsGoOn(Format format) throws Exception {
    ApiImage old = format.api();
    try (Up up = format.open()) {
      Client admin = up.admin;
      for (Map.Entry<String, JsonNode> answer :
          JsonMapper.shared().readTree(format.answers()).properties()) {
        // A job's reason comes with the first pass down the queue.
        await()
            .untilAsserted(
                () ->
                    assertThat(Format.steady(old.call(admin, answer.getKey())))
                        .as(answer.getKey())
                        .isEqualTo(expected(answer.getKey(), answer.getValue())));
      }

      Job unreported = end(admin, "unreported");
      assertThat(unreported.getExitCode()).isEqualTo(3);
      await()
          .untilAsserted(
              () ->
                  assertThat(
                          old.call(admin, "ListCharges {'jobId': " + unreported.getId() + "}")
                              .at("/charges/0/runSeconds")
                              .asDouble())
                      .isCloseTo(
                          Durations.toMillis(unreported.getRunTime()) / 1000.0, within(0.001)));
      assertThat(end(admin, "interrupted").getState()).isEqualTo(JobState.JOB_STATE_NODE_FAIL);

      assumeTrue(Product.USER.equals("root"), "the stored jobs are root's");
      assertThat(end(admin, "unclaimed"))
          .extracting(Job::getExitCode, Job::getAttempt)
          .containsExactly(4, 1);
      assertThat(end(admin, "dependent").getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
      old.call(
          admin,
          "BatchControlJobs {'action': 'JOB_ACTION_RELEASE', 'names': ['held', 'held-array']}");
      assertThat(end(admin, "held").getExitCode()).isEqualTo(7);
      assertThat(end(admin, "blocked").getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
      assertThat(end(admin, "held-array").getArray().getCountsList())
          .extracting(TaskCount::getState, TaskCount::getTasks)
          .containsExactlyInAnyOrder(
              tuple(JobState.JOB_STATE_COMPLETED, 4), tuple(JobState.JOB_STATE_CANCELLED, 1));
      String submission =
          "SubmitJob {'script': '#!/bin/sh', 'workDir': '/', 'stdoutPath': '/dev/null', 'account': 'lab'}";
      assertThat(admin.awaitEnd(old.call(admin, submission).get("id").asString()).getState())
          .isEqualTo(JobState.JOB_STATE_COMPLETED);
    }
  }

  /**
   * The recording with the defaults that have changed since. The order of the queue is new, and the
   * built-in values for GPUs that could be several things were guesses, and are gone.
   */
  private static JsonNode expected(String call, JsonNode recorded) {
    if (call.startsWith("GetPolicy") && recorded.at("/backfill/window").isString()) {
      ObjectNode policy = ((ObjectNode) recorded).deepCopy();
      policy
          .withObjectProperty("weights")
          .put("age", "5000")
          .put("fairShare", "5000")
          .put("size", "8000")
          .put("brevity", "15000")
          .remove("sharesFirst");
      policy
          .withObjectProperty("backfill")
          .put("patienceShare", 0.6)
          .put("minPatience", "43200s")
          .put("shareTolerance", 0.015)
          .remove("window");
      return policy;
    }
    if (!call.startsWith("GetProgramme") || !recorded.has("defaultRgus")) {
      return recorded;
    }
    ObjectNode programme = ((ObjectNode) recorded).deepCopy().without("defaultRgus");
    programme
        .withObjectProperty("rgus")
        .put("p100-12gb", 1.0)
        .put("v100-32gb", 2.6)
        .remove(List.of("a100", "p100", "v100"));
    return programme;
  }

  private static Job end(Client admin, String name) {
    return admin.awaitEnd(
        admin.list(ListJobsRequest.newBuilder().addNames(name)).getFirst().getId());
  }
}
