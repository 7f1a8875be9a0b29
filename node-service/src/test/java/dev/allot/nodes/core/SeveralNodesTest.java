package dev.allot.nodes.core;

import static dev.allot.nodes.Messages.ended;
import static dev.allot.nodes.Messages.run;
import static dev.allot.nodes.Messages.say;
import static dev.allot.nodes.Messages.started;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.api.internal.v1.StopReason;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.NodeShare;
import dev.allot.nodes.Messages;
import dev.allot.slurm.launch.JobEnvironment;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SeveralNodesTest extends TermFixture {
  private Peer<AttachRequest, AttachResponse> head;
  private Peer<AttachRequest, AttachResponse> other;

  @BeforeEach
  void putARunOnTwoNodes() {
    head = attach("n1");
    other = attach("n2");
    sync(1, run(1, "n1", "n2"));
  }

  @Test
  void theScriptStartsOnlyOnceTheOtherNodesHoldTheRun() {
    assertThat(head.take()).isEmpty();
    assertThat(other.take().getLast().getPut().getHolds()).isTrue();

    other.say(say(listening("b")));

    Run order = head.take().getLast().getPut();
    assertThat(order.getHolds()).isFalse();
    assertThat(order.getOtherPortsList()).extracting(StepPort::getAddress).containsExactly("b");
  }

  @Test
  void aNodeThatOnlyHoldsTheRunGetsItsOwnShareAndTheNamesOfAll() {
    Run held = other.take().getLast().getPut();
    other.say(say(listening("b")));

    assertThat(held.getSharesList()).extracting(NodeShare::getNode).containsExactly("n2");
    assertThat(held.getLaunch().getJob().getAllocationList()).isEqualTo(held.getSharesList());
    assertThat(JobEnvironment.of(held.getLaunch(), "n2"))
        .containsEntry("SLURM_JOB_NODELIST", "n[1-2]")
        .containsEntry("SLURM_JOB_NUM_NODES", "2");
    assertThat(head.take().getLast().getPut().getSharesCount()).isEqualTo(2);
  }

  @Test
  void aNodeThatCannotLaunchFailsTheJobBeforeItsScript() {
    RunEnd.Builder failure =
        RunEnd.newBuilder().setCause(EndCause.END_CAUSE_LAUNCH_FAILED).setMessage("No user.");
    other.say(say(started(1).toBuilder().clearStart().setEnd(failure).build()));

    assertThat(head.take()).singleElement().matches(order -> order.getPut().getStop());
    head.say(say(ended(1, EndCause.END_CAUSE_STOPPED)));
    assertThat(ends()).extracting(RunEnd::getMessage).containsExactly("n2: No user.");
  }

  @Test
  void theScriptsEndStopsTheOthersAndIsToldWithWhatAllUsed() {
    start();

    head.say(say(using(EndCause.END_CAUSE_EXITED, 5)));
    assertThat(ends()).isEmpty();
    assertThat(other.take().getLast().getPut().getStop()).isTrue();
    other.say(say(using(EndCause.END_CAUSE_STOPPED, 7)));

    RunEnd end = ends().getFirst();
    assertThat(end.getCause()).isEqualTo(EndCause.END_CAUSE_EXITED);
    assertThat(end.getConsumption().getPeakMemoryBytes()).isEqualTo(12);
  }

  @Test
  void aSilentNodeDoesNotDelayTheEnd() {
    start();
    head.say(say(ended(1, EndCause.END_CAUSE_EXITED)));

    cutOff("n2");

    assertThat(ends()).hasSize(1);
  }

  @Test
  void aNodeThatTimesOutLeavesTheJobPossiblyAlive() {
    start();
    cutOff("n2");

    pass(300);
    assertThat(head.take().getLast().getPut().getStop()).isTrue();
    head.say(say(ended(1, EndCause.END_CAUSE_STOPPED)));

    assertThat(ends()).extracting(RunEnd::getCause).containsExactly(EndCause.END_CAUSE_NODE_LOST);
  }

  @Test
  void aRunIsNotCalledDeadWhileASilentNodeMayHaveItsTasks() {
    start();
    cutOff("n2");

    head.say(say(ended(1, EndCause.END_CAUSE_NODE_DIED)));
    assertThat(ends()).isEmpty();
    pass(300);

    assertThat(ends()).extracting(RunEnd::getCause).containsExactly(EndCause.END_CAUSE_NODE_LOST);
  }

  @Test
  void aStopThatAnEarlierLeaderOrderedIsNoNodeFailure() {
    start();
    RunReport.Builder failed = ended(1, EndCause.END_CAUSE_EXITED).toBuilder();
    failed.getEndBuilder().setExitCode(3);

    other.say(say(ended(1, EndCause.END_CAUSE_STOPPED)));
    head.say(say(failed.build()));

    assertThat(ends()).extracting(RunEnd::getExitCode).containsExactly(3);
  }

  @Test
  void suspensionReachesAll() {
    start();

    scheduler.say(Messages.put(1, run(1, "n1", "n2").toBuilder().setSuspended(true).build()));

    assertThat(List.of(head, other))
        .allMatch(node -> node.take().getLast().getPut().getSuspended());
  }

  @Test
  void onlyTheOwnerLearnsTheCredential() {
    start();

    assertThat(scheduler.take().toString()).doesNotContain("secret");
    assertThat(term.operations().stepAccess(1, "alice").getAddress()).isEqualTo("a");
    assertThatThrownBy(() -> term.operations().stepAccess(1, "ali"))
        .hasMessageContaining("no running job");
  }

  private void start() {
    other.say(say(listening("b")));
    head.say(say(listening("a")));
  }

  private static RunReport listening(String address) {
    RunReport.Builder report = started(1).toBuilder();
    report
        .getStartBuilder()
        .getPortBuilder()
        .setAddress(address)
        .setCredential("1.1/alice/n[1-2]/secret");
    return report.build();
  }

  private static RunReport using(EndCause cause, long bytes) {
    RunReport.Builder report = ended(1, cause).toBuilder();
    report.getEndBuilder().setConsumption(Consumption.newBuilder().setPeakMemoryBytes(bytes));
    return report.build();
  }

  @Test
  void aKillForMemoryOnAnyNodeOutweighsTheScriptsSuccess() {
    start();
    RunReport.Builder killed = ended(1, EndCause.END_CAUSE_STOPPED).toBuilder();
    killed.getEndBuilder().getConsumptionBuilder().setMemoryKills(1);

    head.say(say(using(EndCause.END_CAUSE_EXITED, 5)));
    other.say(say(killed.build()));

    assertThat(ends())
        .extracting(RunEnd::getCause)
        .containsExactly(EndCause.END_CAUSE_OUT_OF_MEMORY);
  }

  @Test
  void theScriptsNodeIsToldThatAnotherFailed() {
    start();

    other.say(say(ended(1, EndCause.END_CAUSE_NODE_DIED)));

    assertThat(head.take().getLast().getPut().getStopReason())
        .isEqualTo(StopReason.STOP_REASON_NODE_FAILURE);
  }

  @Test
  void aSuspendedRunThatGoesOnOnAnotherNodeTimesOutAndIsChargedForIt() {
    start();

    other.say(say(stoodStill(EndCause.END_CAUSE_TIME_LIMIT, 2)));
    assertThat(head.take().getLast().getPut().getStopReason())
        .isEqualTo(StopReason.STOP_REASON_TIME_LIMIT);
    head.say(say(stoodStill(EndCause.END_CAUSE_STOPPED, 60)));

    assertThat(ends().getFirst())
        .extracting(RunEnd::getCause, end -> end.getSuspendedTime().getSeconds())
        .containsExactly(EndCause.END_CAUSE_TIME_LIMIT, 2L);
  }

  private static RunReport stoodStill(EndCause cause, long seconds) {
    RunReport.Builder report = ended(1, cause).toBuilder();
    report.getEndBuilder().getSuspendedTimeBuilder().setSeconds(seconds);
    return report.build();
  }
}
