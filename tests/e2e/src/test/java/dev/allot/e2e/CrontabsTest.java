package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.JobState;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnSharedCluster
class CrontabsTest {
  private final Up cluster = Up.shared();
  @TempDir Path work;

  @AfterEach
  void remove() throws IOException {
    cluster.shell(work, "scrontab -r");
  }

  @Test
  void anEntryRunsAgainUnderItsIdUntilItIsCancelled() throws IOException {
    String id =
        install("WORD=tick\r\n#SCRON -J yearly -D " + work + " -o out\r\n@yearly echo $WORD\r\n");

    for (String printed : List.of("tick", "tick\ntick")) {
      cluster.shell(work, "scontrol update JobId=" + id + " StartTime=now");
      Waiting.await()
          .ignoreExceptions()
          .untilAsserted(
              () -> {
                assertThat(work.resolve("out")).hasContent(printed);
                assertThat(cluster.shell(work, "squeue -h -j " + id + " -o %r"))
                    .isEqualTo("BeginTime");
              });
    }

    assertThat(cluster.shell(work, "allot show " + id)).contains("ended as COMPLETED");
    assertThat(cluster.shell(work, "scancel " + id + "; scrontab -l"))
        .contains("#DISABLED: @yearly");
  }

  @Test
  void aTableThatIsRefusedLeavesTheOldOne() throws IOException {
    String id = install("#SCRON -J yearly\n@yearly true\n");

    assertThat(
            cluster.shell(
                work, "printf '@daily true\\n0 0 31 2 * true' | scrontab - 2>&1 || scrontab -l"))
        .contains("line 2", "never comes", "@yearly true");
    assertThat(cluster.admin.job(id).getState()).isEqualTo(JobState.JOB_STATE_PENDING);

    assertThat(install("#SCRON -J yearly\n0 0 1 1 * true\n")).matches("\\d+").isNotEqualTo(id);
  }

  @Test
  void anEntryThatCannotRunAgainSaysWhy() throws IOException {
    cluster.shell(work, "sacctmgr -i add qos cron Flags=DenyOnLimit");
    String id =
        install(
            "#SCRON -J yearly -t 5 --qos=cron -o /dev/null\n@yearly cd "
                + work
                + "; "
                + Client.untilExists("go")
                + "\n");
    assertThat(cluster.admin.job(id).getCommand()).isEqualTo("cd");
    cluster.shell(work, "scontrol update JobId=" + id + " StartTime=now");
    cluster.admin.awaitState(id, JobState.JOB_STATE_RUNNING);

    cluster.shell(work, "sacctmgr -i modify qos cron set MaxWall=1; touch go");

    Waiting.await()
        .untilAsserted(
            () ->
                assertThat(cluster.shell(work, "scrontab -l"))
                    .containsPattern("#DISABLED: @yearly .* # .*cron"));
  }

  private String install(String text) throws IOException {
    Files.writeString(work.resolve("table"), text);
    return cluster.shell(work, "scrontab table; squeue -h -n yearly -o %i");
  }
}
