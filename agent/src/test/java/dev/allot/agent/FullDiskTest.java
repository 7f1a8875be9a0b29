package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The disk is a small one in a mount namespace of the test's own, reached through /proc. */
@EnabledOnOs(OS.LINUX)
class FullDiskTest extends NodeFixture {
  @Test
  void aJobThatFillsItsDiskAndOneThatFindsItFullBothSaySo() throws Exception {
    String mount = "mount -t tmpfs -o size=64k small \"$0\" && echo mounted && exec cat";
    Process holder =
        new ProcessBuilder("unshare", "-Urm", "sh", "-c", mount, work.toString()).start();
    try {
      assumeTrue("mounted".equals(holder.inputReader().readLine()), "needs user namespaces");
      String disk = "/proc/" + holder.pid() + "/root" + work;
      startAgent(true);

      RunEnd filled = end(1, "head -c 1000000 /dev/zero\n", disk);
      RunEnd late = end(2, "echo lost\n", disk);

      assertThat(filled.getExitCode()).isOne();
      assertThat(filled.getMessage()).contains("slurm-1.out is full");
      assertThat(late.getCause()).isEqualTo(EndCause.END_CAUSE_LAUNCH_FAILED);
      assertThat(late.getMessage()).contains("slurm-2.out is full");
      assertThat(end(3, "exit 1\n", work.toString()).getMessage()).isEmpty();
    } finally {
      holder.destroy();
    }
  }

  private RunEnd end(long job, String script, String workDir) {
    Run.Builder run = run(job, script);
    run.getLaunchBuilder().getJobBuilder().setWorkDir(workDir);
    service.put(run);
    return service.awaitEnd(job);
  }
}
