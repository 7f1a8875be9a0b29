package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Duration;
import com.google.protobuf.Timestamp;
import dev.allot.agent.core.ProtoTimes;
import dev.allot.agent.limits.Hardware;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A suspended run's processes stand still, whatever becomes of the agent. */
@EnabledOnOs(OS.LINUX)
class SuspensionTest extends NodeFixture {
  private static final String FAMILY = "echo $$; setsid sleep 120 & echo $!\n";

  /** Waits without forking: a shell that is stopped within vfork does not show as stopped. */
  private static final String WAIT = "wait\n";

  @BeforeEach
  void attach() throws InterruptedException {
    startAgent(true);
  }

  @AfterEach
  void endTheRun() {
    service.dropAndAwait(1);
  }

  @Test
  void allProcessesStopAndGoOnAgainUnderAnotherAgent() throws Exception {
    Run.Builder run = run(1, FAMILY + WAIT);
    service.put(run);
    List<String> pids = awaitLines("slurm-1.out", 2);

    service.put(run.clearLaunch().setSuspended(true));
    awaitStopped(pids, true);
    stopAgent();
    startAgent(true);
    service.put(run.setSuspended(false));

    awaitStopped(pids, false);
  }

  @Test
  void aNewAgentSuspendsARunAndTheSupervisorKeepsItSo() throws Exception {
    Run.Builder run = run(1, FAMILY + WAIT);
    service.put(run);
    List<String> pids = awaitLines("slurm-1.out", 2);
    stopAgent();
    startAgent(true);

    service.put(run.clearLaunch().setSuspended(true));
    awaitStopped(pids, true);
    assertThat(new ProcessBuilder("sh", "-c", "kill -CONT $0", pids.getLast()).start().waitFor())
        .isZero();

    awaitStopped(pids, true);
  }

  @Test
  void aStoppedRunWakesToHandleItsTerm() throws Exception {
    Run.Builder run = run(1, "trap 'exit 42' TERM\n" + FAMILY + WAIT);
    service.put(run);
    List<String> pids = awaitLines("slurm-1.out", 2);
    service.put(run.clearLaunch().setSuspended(true));
    awaitStopped(pids, true);

    service.put(run.setStop(true));

    assertThat(service.awaitEnd(1).getCause()).isEqualTo(EndCause.END_CAUSE_STOPPED);
    assertThat(service.awaitEnd(1).getExitCode()).isEqualTo(42);
    assertThat(pids).noneMatch(NodeFixture::isAlive);
  }

  @Test
  void aRunThatStartsOutSuspendedMeetsItsLimitOnlyOnceResumed() throws Exception {
    Run.Builder run =
        run(1, "exec sleep 120").setSuspended(true).setTimeLimit(Duration.newBuilder().setNanos(1));
    service.put(run);
    service.awaitStart(1);
    String journal = Files.readString(folder.resolve("spool/runs/1.1.journal"));
    awaitStopped(List.of(journal.replaceFirst("(?s).*\0pid=(\\d+).*", "$1")), true);
    assertThat(service.report(1).hasEnd()).isFalse();

    service.put(run.clearLaunch().setSuspended(false));

    assertThat(service.awaitEnd(1).getCause()).isEqualTo(EndCause.END_CAUSE_TIME_LIMIT);
  }

  @Test
  void aRunThatIsContinuedBehindTheNodesBackUsesUpItsTime() throws Exception {
    Run.Builder run =
        run(1, "echo $$; exec sleep 120").setRunLimit(Duration.newBuilder().setSeconds(7200));
    service.put(run);
    List<String> pids = awaitLines("slurm-1.out", 1);
    service.put(run.clearLaunch().setSuspended(true));
    awaitStopped(pids, true);
    service.put(run.setRunLimit(Duration.newBuilder().setSeconds(2)));

    Process owner =
        new ProcessBuilder("sh", "-c", "while kill -CONT $0; do sleep 0.05; done", pids.getFirst())
            .start();
    try {
      RunEnd end = service.awaitEnd(1);

      assertThat(end.getCause()).isEqualTo(EndCause.END_CAUSE_TIME_LIMIT);
      java.time.Duration lasted =
          java.time.Duration.between(
              instant(service.awaitStart(1).getTime()), instant(end.getTime()));
      assertThat(ProtoTimes.duration(end.getSuspendedTime()))
          .isPositive()
          .isLessThanOrEqualTo(lasted.minusMillis(1990));
    } finally {
      owner.destroyForcibly();
    }
  }

  @Test
  void aCgroupIsFrozenAndThawed() throws Exception {
    stopAgent();
    Path tree = ConfinementTest.fakeTree(folder, "cpuset memory");
    hardware = new Hardware(List.of(), List.of(), tree);
    startAgent(true);
    Path freeze = tree.resolve("job_1.1/cgroup.freeze");
    Run.Builder run = run(1, AWAIT_GO);
    service.put(run);
    service.awaitStart(1);

    service.put(run.clearLaunch().setSuspended(true));
    FakeNodeService.eventually(() -> Files.exists(freeze) && Files.readString(freeze).equals("1"));
    service.put(run.setStop(true));

    assertThat(service.awaitEnd(1).hasSuspendedTime()).isTrue();
    assertThat(freeze).hasContent("0");
  }

  private static Instant instant(Timestamp time) {
    return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
  }

  private static void awaitStopped(List<String> pids, boolean stopped) {
    for (String pid : pids) {
      FakeNodeService.eventually(
          () -> Files.readString(Path.of("/proc", pid, "stat")).contains(") T ") == stopped);
    }
  }
}
