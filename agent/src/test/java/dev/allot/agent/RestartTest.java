package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs outlive their agent, and the next one takes them up. */
class RestartTest extends NodeFixture {
  @Test
  @EnabledOnOs(OS.LINUX)
  void aJobOutlivesCtrlCAndKillOfTheAgentsGroupAndStartsOnce() throws Exception {
    Run.Builder run = run(1, "echo started >> starts\n" + AWAIT_GO + "exit 5");
    Process agent = startAgentInAGroupOfItsOwn();
    Hello first;
    try {
      first = service.nextHello();
      service.put(run);
      service.awaitStart(1);
      String signals = "kill -INT -$0; kill -KILL -$0";
      new ProcessBuilder("sh", "-c", signals, Long.toString(agent.pid())).start().waitFor();
      assertThat(agent.waitFor(FakeNodeService.PATIENCE)).isTrue();
    } finally {
      agent.destroyForcibly();
    }

    Hello second = startAgent(true);
    service.put(run);
    go();

    assertThat(first.getCpus()).isEqualTo(HostMachine.cpus());
    assertThat(first.getMemorySystem().getReservedMib())
        .isPositive()
        .isEqualTo(HostMachine.memoryMib() - first.getMemoryMib());
    assertThat(first.getGpuTypesList()).containsExactly("t4", "t4", "");
    assertThat(second.getSpoolId()).isEqualTo(first.getSpoolId());
    assertThat(second.getRunsList()).singleElement().matches(r -> r.hasStart() && !r.hasEnd());
    assertThat(service.awaitEnd(1).getExitCode()).isEqualTo(5);
    assertThat(text("starts")).isEqualTo("started\n");
  }

  @Test
  void aResultThatCameWhileNoAgentRanIsKeptAndNotRepeated() throws Exception {
    startAgent(true);
    Run.Builder run = run(1, "echo $PPID >> starts\n" + AWAIT_GO + "exit 6");
    service.put(run);
    String supervisor = awaitLines("starts", 1).getFirst();
    stopAgent();
    go();
    FakeNodeService.eventually(() -> !isAlive(supervisor));

    Hello hello = startAgent(true);
    service.put(run);
    service.dropAndAwait(1);

    assertThat(hello.getRuns(0).getEnd().getExitCode()).isEqualTo(6);
    assertThat(text("starts")).hasLineCount(1);
  }

  @Test
  void aRunFromBeforeARebootIsKnownDead() throws Exception {
    startAgent(true);
    stopAgent();
    Files.createFile(folder.resolve("spool/runs/1.1.claimed"));
    Files.writeString(
        folder.resolve("spool/runs/1.1.journal"), "boot=an earlier one\0started=1000\0exit_c");

    startAgent(true);

    assertThat(service.awaitEnd(1).getCause()).isEqualTo(EndCause.END_CAUSE_NODE_DIED);
  }

  @Test
  void aRunThatShouldHaveStartedAndIsUnknownIsLost() throws Exception {
    startAgent(true);

    service.put(run(1, "true").clearLaunch());

    assertThat(service.awaitEnd(1).getCause()).isEqualTo(EndCause.END_CAUSE_NODE_LOST);
  }

  private Process startAgentInAGroupOfItsOwn() throws IOException {
    Path token = Files.writeString(folder.resolve("token"), "\uFEFFtoken\r\n");
    return new ProcessBuilder(
            "setsid",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            AgentMain.class.getName(),
            "--node=n1",
            "--node-service=" + service.address(),
            "--token-file=" + token,
            "--spool=" + folder.resolve("spool"),
            "--gpus=t4:2,1",
            "--allow-root")
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("agent.log").toFile())
        .start();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-KILL", "-STOP"})
  void theLauncherMayDieOrHangWithoutHarmToTheJobsBeforeOrAfter(String signal) throws Exception {
    startAgent(true);
    service.put(run(1, "echo $PPID > supervisor\n" + AWAIT_GO + "exit 3"));
    ProcessHandle launcher =
        ProcessHandle.of(Long.parseLong(awaitLines("supervisor", 1).getFirst()))
            .flatMap(ProcessHandle::parent)
            .orElseThrow();
    assertThat(launcher.parent()).contains(ProcessHandle.current());

    new ProcessBuilder("sh", "-c", "kill " + signal + " " + launcher.pid()).start().waitFor();
    service.put(run(2, "touch go; exit 4"));

    assertThat(service.awaitEnd(2).getExitCode()).isEqualTo(4);
    assertThat(service.awaitEnd(1).getExitCode()).isEqualTo(3);
  }
}
