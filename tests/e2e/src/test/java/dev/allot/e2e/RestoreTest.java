package dev.allot.e2e;

import static dev.allot.api.v1.JobState.JOB_STATE_COMPLETED;
import static dev.allot.testing.Client.script;
import static dev.allot.testing.Client.untilExists;
import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The documented backup and restore, with PostgreSQL's own programs, while jobs go on. */
@Tag("faults")
class RestoreTest {
  @Test
  void nothingRunsTwiceUnaskedAndNoIdIsUsedAgain() throws Exception {
    Path work = Scratch.folder("restore");
    String url = TestDatabases.create();
    String database = "'" + url.substring("jdbc:".length()) + "'";
    String[] options = {"--cpus=8", "--database-url=" + url};
    String ended;
    String goesOn;
    String endsMeanwhile;
    String waiting;
    String stillWaiting;
    String unknown;
    try (Up before = new Up(Product.HOME.resolve("allot"), work, options)) {
      Client api = before.admin;
      ended = api.awaitEnd(api.submit(marked(work, "ended", "true"))).getId();
      goesOn = api.submit(marked(work, "goesOn", untilExists("restored")));
      endsMeanwhile = api.submit(marked(work, "endsMeanwhile", untilExists("dumped")));
      waiting =
          api.submit(marked(work, "waiting", "true").setDependency("afterok:" + endsMeanwhile));
      stillWaiting =
          api.submit(marked(work, "stillWaiting", "true").setDependency("afterok:" + goesOn));
      await().until(() -> api.usage("default").getJobs() == 3);
      before.shell(work, "pg_dump -Fc -d " + database + " > allot.dump; touch dumped");
      api.awaitEnd(waiting);
      unknown =
          api.submit(
              marked(
                  work,
                  "unknown",
                  "trap 'echo stopped >> unknown; exit' TERM; echo ready >> unknown; "
                      + untilExists("never")));
      await().until(() -> Files.readString(work.resolve("unknown")).contains("ready"));
    }
    // The nodes then remember epochs that the backup has not reached.
    for (String schema : List.of("scheduler", "nodes")) {
      Child.run(
          work,
          List.of(
              "sh",
              "-c",
              "psql -d " + database + " -c 'UPDATE " + schema + ".lease SET epoch = epoch + 5'"));
    }
    try (Up again = new Up(Product.HOME.resolve("allot"), work, options)) {
      again.admin.awaitEnd(again.admin.submit(script(work, "true")));
    }

    Child.run(
        work,
        List.of(
            "sh",
            "-ec",
            """
        pg_restore -d %1$s --clean --if-exists --single-transaction allot.dump
        psql -d %1$s -c 'CALL scheduler.after_restore()' -c 'CALL nodes.after_restore()'
        """
                .formatted(database)));

    try (Up after = new Up(Product.HOME.resolve("allot"), work, options)) {
      Client api = after.admin;
      assertThat(api.job(ended).getState()).isEqualTo(JOB_STATE_COMPLETED);
      assertThat(api.awaitEnd(endsMeanwhile).getState()).isEqualTo(JobState.JOB_STATE_NODE_FAIL);
      await().until(() -> Files.readString(work.resolve("unknown")).contains("stopped"));
      assertThat(api.http("GET", "/v1/jobs/" + unknown, "").statusCode()).isEqualTo(404);
      assertThat(Long.parseLong(api.awaitEnd(api.submit(script(work, "true"))).getId()))
          .isGreaterThan(10_000_000);

      Files.createFile(work.resolve("restored"));
      assertThat(api.awaitEnd(goesOn).getState()).isEqualTo(JOB_STATE_COMPLETED);
      assertThat(api.job(waiting).getState()).isEqualTo(JobState.JOB_STATE_PENDING);
      assertThat(api.job(stillWaiting).getReason()).isEqualTo("JobHeldUser");
      after.shell(work, "scontrol release " + stillWaiting + "; scancel " + waiting);
      api.awaitEnd(stillWaiting);
      for (String name : List.of("ended", "goesOn", "endsMeanwhile", "waiting", "stillWaiting")) {
        assertThat(work.resolve(name)).hasContent("start\nend");
      }
      long millis =
          api.list(ListJobsRequest.newBuilder()).stream()
              .mapToLong(job -> Durations.toMillis(job.getRunTime()))
              .sum();
      await().until(() -> Math.round(api.usage("default").getRunSeconds() * 1000) == millis);
    }
  }

  private static SubmitJobRequest.Builder marked(Path work, String name, String middle) {
    return script(work, "echo start >> %1$s; %2$s; echo end >> %1$s".formatted(name, middle));
  }
}
