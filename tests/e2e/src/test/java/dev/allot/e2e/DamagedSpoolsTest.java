package dev.allot.e2e;

import static dev.allot.testing.Client.script;
import static dev.allot.testing.Client.untilExists;
import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

@Tag("clusters")
class DamagedSpoolsTest {
  @Test
  void aLostSpoolAndAnEmptiedJournalEachCostTheirJobAndRunNothingTwice() throws Exception {
    Path folder = Scratch.folder("damaged");
    Path launcher = Product.HOME.resolve("allot");
    List<String> ids = new ArrayList<>();
    try (Up first = new Up(launcher, folder, "--nodes=3", "--cpus=1")) {
      for (String node : List.of("n1", "n2", "n3")) {
        var request = script(folder, "echo $PPID >>" + node + "; " + untilExists("go"));
        request.getResourcesBuilder().setNodeList(node);
        ids.add(first.admin.submit(request));
        await().until(() -> folder.resolve(node).toFile().length() > 0);
      }
    }
    Files.createFile(folder.resolve("go"));
    Path journal = folder.resolve("data/spool/n2/runs/" + ids.get(1) + ".1.journal");
    for (int job = 0; job < 2; job++) {
      Path file =
          folder.resolve("data/spool/n%d/runs/%s.1.journal".formatted(job + 1, ids.get(job)));
      await().until(() -> Files.readString(file).contains("\0ended="));
    }
    FileSystemUtils.deleteRecursively(folder.resolve("data/spool/n1"));
    Files.writeString(journal, "");

    try (Up second = new Up(launcher, folder, "--nodes=3", "--cpus=1")) {
      List<Job> jobs = ids.stream().map(second.admin::awaitEnd).toList();

      assertThat(jobs)
          .extracting(Job::getState)
          .containsExactly(
              JobState.JOB_STATE_NODE_FAIL,
              JobState.JOB_STATE_FAILED,
              JobState.JOB_STATE_COMPLETED);
      assertThat(jobs.get(0).getMessage()).contains("n1 lost its spool");
      assertThat(jobs.get(1).getMessage()).contains(journal.getFileName() + " is damaged");
      assertThat(jobs).allMatch(job -> job.getAttempt() == 1);
    }
  }
}
