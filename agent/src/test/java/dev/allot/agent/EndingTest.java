package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.StopReason;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Signals, limits, and that a job leaves nothing behind. */
class EndingTest extends NodeFixture {
  @BeforeEach
  void attach() throws InterruptedException {
    startAgent(true);
  }

  @Test
  void reportsTheSignalThatEndedAScript() {
    service.put(run(1, "kill -KILL $$"));

    RunEnd end = service.awaitEnd(1);

    assertThat(end.getCause()).isEqualTo(EndCause.END_CAUSE_EXITED);
    assertThat(end.getSignal()).isEqualTo(9);
    assertThat(end.hasExitCode()).isFalse();
  }

  @Test
  void passesASignalToTheScript() throws Exception {
    service.put(run(1, "trap 'exit 42' USR1; echo ready\n" + AWAIT_GO));
    awaitLines("slurm-1.out", 1);

    service.signal(1, "USR1", true);

    assertThat(service.awaitEnd(1).getExitCode()).isEqualTo(42);
  }

  @Test
  void aSignalForTheStepsSparesTheScriptAndItsChildren() throws Exception {
    service.put(run(1, "trap 'kill $! && exit 42' USR2; sleep 120 & echo ready; wait"));
    awaitLines("slurm-1.out", 1);

    service.signal(
        RunSignal.newBuilder().setId(FakeNodeService.id(1)).setName("USR1").setStepsOnly(true));
    service.signal(1, "USR2", true);

    assertThat(service.awaitEnd(1).getExitCode()).isEqualTo(42);
  }

  @ParameterizedTest
  @CsvSource({
    "STOP_REASON_UNSPECIFIED, ''",
    "STOP_REASON_PREEMPTED, ' DUE TO PREEMPTION'",
    "STOP_REASON_REQUEUED, ' DUE TO JOB REQUEUE'",
    "STOP_REASON_NODE_FAILURE, ' DUE TO NODE FAILURE'"
  })
  void theErrorFileSaysOnceWhyTheJobWasStopped(StopReason reason, String words) throws Exception {
    Run.Builder run = run(1, "echo ready; exec sleep 120");
    run.getLaunchBuilder().getJobBuilder().setStderrPath("errors");
    service.put(run);
    awaitLines("slurm-1.out", 1);
    service.awaitStart(1);

    service.put(run.setStop(true).setStopReason(reason));
    service.put(run);

    service.awaitEnd(1);
    assertThat(text("slurm-1.out")).isEqualTo("ready\n");
    assertThat(text("errors"))
        .matches(
            "slurmstepd: error: \\*{3} JOB 1 ON n1 CANCELLED AT \\d{4}-\\d\\d-\\d\\dT[\\d:]{8}"
                + words
                + " \\*{3}\n");
  }

  @Test
  void enforcesTheTimeLimitThatItWasLaunchedWith() throws Exception {
    Run.Builder run = run(1, AWAIT_GO);
    run.getTimeLimitBuilder().setNanos(200_000_000);
    service.put(run);

    RunEnd end = service.awaitEnd(1);

    assertThat(end.getCause()).isEqualTo(EndCause.END_CAUSE_TIME_LIMIT);
    assertThat(end.getSignal()).isEqualTo(15);
    assertThat(text("slurm-1.out")).contains("JOB 1 ON n1 CANCELLED AT", " DUE TO TIME LIMIT ***");
  }

  @Test
  void killsAScriptThatOutstaysItsGraceAfterTheLimitIsLowered() throws Exception {
    Run.Builder run = run(1, "trap '' TERM; echo ready\n" + AWAIT_GO);
    service.put(run);
    awaitLines("slurm-1.out", 1);

    run.clearLaunch().getTimeLimitBuilder().setNanos(1_000_000);
    service.put(run);

    assertThat(service.awaitEnd(1).getCause()).isEqualTo(EndCause.END_CAUSE_TIME_LIMIT);
    assertThat(service.awaitEnd(1).getSignal()).isEqualTo(9);
  }

  @Test
  void aStopEndsTheScriptAndItsChildren() throws Exception {
    Run.Builder run = run(1, "sleep 120 & echo $!\nwait");
    service.put(run);
    String child = awaitLines("slurm-1.out", 1).getFirst();

    service.put(run.setStop(true));

    assertThat(service.awaitEnd(1).getCause()).isEqualTo(EndCause.END_CAUSE_STOPPED);
    assertThat(isAlive(child)).isFalse();
  }

  @Test
  void aRunThatIsStoppedBeforeItStartsNeverDoes() {
    service.put(run(1, "touch ran").setStop(true));
    service.put(run(1, "touch ran"));

    assertThat(service.awaitEnd(1).getCause()).isEqualTo(EndCause.END_CAUSE_STOPPED);
    service.dropAndAwait(1);
    assertThat(work).isEmptyDirectory();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void leavesNoOrphanEvenAfterADoubleForkIntoANewSession() throws Exception {
    service.put(
        run(
            1,
            """
            sleep 120 & echo $! >> pids
            ( env -i setsid sh -c 'trap "" TERM; echo $$ >> pids; exec sleep 120' & )
            """
                + AWAIT_GO));
    List<String> pids = awaitLines("pids", 2);
    assertThat(pids).allMatch(NodeFixture::isAlive);

    go();

    assertThat(service.awaitEnd(1).getExitCode()).isZero();
    assertThat(pids).noneMatch(NodeFixture::isAlive);
  }

  @Test
  void aJobWhoseSupervisorIsKilledIsKilledTooAndReported() throws Exception {
    service.put(run(1, "echo $PPID; sleep 120 & echo $!; echo $$\nwait"));
    List<String> pids = awaitLines("slurm-1.out", 3);
    service.awaitStart(1);

    ProcessHandle.of(Long.parseLong(pids.getFirst())).orElseThrow().destroyForcibly();

    assertThat(service.awaitEnd(1).getMessage()).contains("supervisor was killed");
    assertThat(pids).noneMatch(NodeFixture::isAlive);
  }

  @Test
  void aDropEndsALiveRunBeforeItIsForgotten() throws Exception {
    service.put(run(1, "trap '' TERM; echo $$\n" + AWAIT_GO));
    String script = awaitLines("slurm-1.out", 1).getFirst();

    service.dropAndAwait(1);

    assertThat(isAlive(script)).isFalse();
  }
}
