package dev.allot.toy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.Role;
import dev.allot.nodes.NodeApplication;
import dev.allot.scheduler.SchedulerApplication;
import dev.allot.testing.Client;
import dev.allot.testing.TestService;
import dev.allot.testing.Waiting;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real scheduler and node service run jobs on a backend that neither has heard of. */
class ToyBackendTest {
  @Test
  void aBackendIsOnePackageAndOneLineOfWiring(@TempDir Path folder) throws Exception {
    Path keys = folder.resolve("keys");
    try (TestService nodes =
            new TestService(() -> NodeApplication.application().sources(ToyBackend.class), keys);
        TestService scheduler = new TestService(SchedulerApplication::application, keys)) {
      nodes.start();
      scheduler.start(
          "--management.server.port=-1",
          "--allot.scheduler.node-service=" + nodes.address(),
          "--allot.scheduler.accounting-service=" + nodes.address());
      Client api = scheduler.as("ada", Role.ROLE_ADMINISTRATOR);
      Waiting.await()
          .until(
              () ->
                  api.http(
                              "POST",
                              "/v1/partitions",
                              "{\"name\": \"toys\", \"nodes\": \"ALL\", \"manager\": \"sandbox\"}")
                          .statusCode()
                      == 200);

      // Until the scheduler has heard of the node, it knows nothing of its backend.
      Waiting.await()
          .ignoreExceptions()
          .until(
              () ->
                  api.call(
                          "POST",
                          "jobs:test",
                          "{'script': '#!/bin/sh', 'partition': 'toys', 'stdoutPath': 'out'}")
                      .contains("toy sandbox"));
      Job job =
          Waiting.await()
              .ignoreExceptions()
              .until(
                  () ->
                      api.jobs()
                          .submitJob(
                              Client.script(folder, "#SBATCH -p toys -o out -a 1-2").build()),
                  _ -> true);
      Waiting.await()
          .until(() -> api.job(job.getId() + "_2").getStdoutPath().equals("toy:nowhere"));

      assertThat(api.node("toy1").getPartitionsList()).containsExactly("toys");
      assertThat(job.getWarningsList())
          .singleElement()
          .asString()
          .contains("--output", "its backend, toy sandbox, cannot");
      assertThatThrownBy(() -> api.call("POST", "jobs/" + job.getId() + ":suspend", "{}"))
          .hasMessageContaining("its backend, toy sandbox, cannot suspend a job");
      api.call("POST", "jobs/" + job.getId() + ":signal", "{'signal': 'USR1'}");
      assertThat(api.awaitEnd(job.getId()).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    }
  }
}
