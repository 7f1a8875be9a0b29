package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.JobState;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Up;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What scontrol does to arrays, and to nodes that are down. */
@OnSharedCluster
class ScontrolTest {
  private final Up cluster = Up.shared();
  @TempDir Path work;

  @Test
  void aRelativeLimitIsRefusedForTasksWhoseLimitsDiffer() throws IOException {
    String id = cluster.shell(work, "sbatch --parsable -H -a 1-3 -t 30 --wrap true");
    String update = "scontrol update JobId=" + id;
    cluster.shell(work, update + " TimeLimit=+10; " + update + "_1 TimeLimit=300");

    assertThat(cluster.shell(work, update + " TimeLimit=+10 2>&1 || true"))
        .contains("differ in time limit");
    assertThat(cluster.shell(work, "squeue -hr -S i -o %l -j " + id + "; scancel " + id).lines())
        .containsExactlyInAnyOrder("5:00:00", "40:00", "40:00");
  }

  @Test
  void anArrayThatHasEndedIsRequeuedWhole() throws IOException {
    String id = cluster.shell(work, "sbatch --parsable -a 1-2 -o /dev/null --wrap false");
    cluster.admin.awaitEnd(id);

    cluster.shell(work, "scontrol requeuehold " + id);

    assertThat(
            cluster
                .shell(
                    work,
                    "squeue -hr -S i -o %K:%t -j " + id + "; scancel " + id + "_1 " + id + "_2")
                .lines())
        .containsExactly("1:PD", "2:PD");
  }

  @Test
  void aNodeThatIsSetDownRequeuesItsJobAndStaysDownUntilItIsResumed() throws IOException {
    String id = cluster.shell(work, "sbatch --parsable -w n3 -o /dev/null --wrap 'sleep 600'");
    cluster.admin.awaitState(id, JobState.JOB_STATE_RUNNING);
    String update = "scontrol update NodeName=n3 State=";
    try {
      cluster.shell(
          work,
          update + "DOWN Reason=dead; " + update + "DRAIN Reason=still; " + update + "UNDRAIN");

      cluster.admin.awaitState(id, JobState.JOB_STATE_PENDING);
      assertThat(cluster.shell(work, "sinfo -hn n3 -o '%t %E'")).isEqualTo("down still");
    } finally {
      cluster.shell(work, "scancel " + id + "; scontrol update NodeName=ALL State=RESUME");
    }
    assertThat(cluster.admin.node("n3").hasDrain()).isFalse();
  }

  @Test
  void eachRoundOfAListingHasItsOwnTime() throws IOException {
    assertThat(cluster.shell(work, "squeue -i 1 -n nosuch | grep -m 2 : | uniq")).hasLineCount(2);
  }
}
