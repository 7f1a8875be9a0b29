package dev.allot.nodes.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Heartbeat;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.nodes.Messages;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeCareTest extends TermFixture {
  @Test
  void aFaultDrainsTheNodeBeforeTheSchedulerHearsThatItIsFree() {
    busyNodes(1);

    say(1, RunEnd.newBuilder().setNodeFault("The epilog of job 1 failed."));

    List<ControlResponse> told = scheduler.take();
    assertThat(told.getFirst().getNode().getUnavailableReason())
        .isEqualTo("The epilog of job 1 failed.");
    assertThat(told.getLast().getReport().hasEnd()).isTrue();
  }

  @Test
  void launchesThatFailInARowDrainTheNodeButOneUsersMistakesDoNot() {
    sync(1);
    attach("n1");
    for (int job = 1; job <= 10; job++) {
      failLaunch(job, "ada", false);
    }
    failLaunch(11, "bob", false);
    scheduler.say(Messages.put(1, Messages.run(12, "n1")));
    agents.get("n1").say(Messages.say(Messages.started(12)));
    failLaunch(13, "ada", false);
    failLaunch(14, "bob", false);
    assertThat(reason()).isEmpty();

    failLaunch(15, "eve", false);
    assertThat(reason()).contains("several users", "job 15");

    term.operations().resume("n1");
    for (int job = 16; job <= 18; job++) {
      failLaunch(job, "ada", true);
    }
    assertThat(reason()).isEqualTo("Launches keep failing. No room.");
  }

  @Test
  void theHealthCheckLiftsItsOwnDrainAndNoOther() {
    sync(1);
    Peer<AttachRequest, AttachResponse> agent =
        open("n1", Messages.hello("n1").setHealthProblem("No fan."));
    assertThat(reason()).isEqualTo("No fan.");

    agent.say(Messages.HEARTBEAT);
    assertThat(state("n1")).isEqualTo("IDLE");

    term.operations().drain("n1", "new disk", "root");
    agent.say(
        AttachRequest.newBuilder()
            .setHeartbeat(Heartbeat.newBuilder().setHealthProblem("No disk."))
            .build());
    agent.say(Messages.HEARTBEAT);
    assertThat(reason()).isEqualTo("new disk");
  }

  @Test
  void aNodeThatComesBackSmallerIsDrained() {
    sync(1);
    open("n1", Messages.hello("n1").addGpuTypes("t4"));
    open("n1", Messages.hello("n1").addGpuTypes("t4").setMemoryMib(1020));
    assertThat(reason()).isEmpty();

    open("n1", Messages.hello("n1").setMemoryMib(512));

    assertThat(reason()).contains("512 MiB of memory, and had 1,020", "0 GPUs, and had 1");
  }

  @Test
  void keepingMemoryForTheSystemIsNoLossAndHidesNone() {
    sync(1);
    Hello.Builder hello = Messages.hello("n1").setMemoryMib(100_000);
    open("n1", hello);
    hello.setMemoryMib(95_000).getMemorySystemBuilder().setReservedMib(5000);
    open("n1", hello);
    assertThat(reason()).isEmpty();

    hello.setMemoryMib(90_250).getMemorySystemBuilder().setReservedMib(4750);
    open("n1", hello);

    assertThat(reason()).contains("90,250 MiB of memory, and had 95,000");
  }

  @Test
  void anAgentThatKnowsItsSpoolIsLostGivesUpTheJobsWithoutStartingThemAgain() {
    busyNodes(1);
    cutOff("n1");
    Hello.Builder hello = Messages.hello("n1").setSpoolId("new").setEarlierSpoolLost(true);

    assertThat(open("n1", hello).take()).isEmpty();
    assertThat(ends())
        .singleElement()
        .matches(end -> end.getCause() == EndCause.END_CAUSE_NODE_LOST)
        .matches(end -> end.getMessage().contains("n1 lost its spool"));
    scheduler.say(Messages.drop(1, 1));

    assertThat(open("n1", hello).take()).singleElement().matches(AttachResponse::hasWelcome);
    assertThat(state("n1")).isEqualTo("IDLE");
  }

  @Test
  void aNodeRebootsOnceIdleAndReturnsToService() {
    busyNodes(1);
    assertThatThrownBy(() -> term.operations().reboot("n1", "kernel", "root"))
        .hasMessageContaining("--reboot-program");
    agents.put(
        "n1", open("n1", Messages.hello("n1").setBoot("first").addRuns(Messages.started(1))));
    term.operations().reboot("n1", "kernel", "root");
    pass(60);
    assertThat(agents.get("n1").take()).noneMatch(AttachResponse::hasReboot);

    scheduler.say(Messages.drop(1, 1));
    pass(60);
    assertThat(agents.get("n1").take())
        .filteredOn(AttachResponse::hasReboot)
        .extracting(AttachResponse::getReboot)
        .containsExactly("first");

    beginTerm();
    sync(1);
    open("n1", Messages.hello("n1").setBoot("first"));
    assertThat(reason()).isEqualTo("To be rebooted: kernel");
    open("n1", Messages.hello("n1").setBoot("second"));
    assertThat(state("n1")).isEqualTo("IDLE");
  }

  @Test
  void aCancelledJobEndsAtTheDeadlineThoughItsNodesVanishedOrNeverFinish() {
    busyNodes(4);
    for (int job = 1; job <= 3; job++) {
      scheduler.say(
          Messages.put(
              1, Messages.run(job, "n" + job).toBuilder().clearLaunch().setStop(true).build()));
    }
    cutOff("n2");
    cutOff("n3");

    pass(599);
    assertThat(ends()).isEmpty();
    pass(3);

    assertThat(ends())
        .extracting(RunEnd::getCause)
        .hasSize(3)
        .containsOnly(EndCause.END_CAUSE_NODE_LOST);
    assertThat(reason()).startsWith("Job 1 did not end on n1 within 600 s");
    assertThat(state("n4")).isEqualTo("MIXED");
  }

  private void failLaunch(long job, String owner, boolean byNode) {
    Run.Builder run = Messages.run(job, "n1").toBuilder();
    run.getLaunchBuilder().getJobBuilder().setOwner(owner);
    scheduler.say(Messages.put(1, run.build()));
    say(
        job,
        RunEnd.newBuilder()
            .setCause(EndCause.END_CAUSE_LAUNCH_FAILED)
            .setByNode(byNode)
            .setMessage("No room."));
  }

  private void say(long job, RunEnd.Builder end) {
    agents
        .get("n1")
        .say(Messages.say(RunReport.newBuilder().setId(Messages.id(job)).setEnd(end).build()));
  }

  private String reason() {
    return term.operations().get("n1").getReason();
  }
}
