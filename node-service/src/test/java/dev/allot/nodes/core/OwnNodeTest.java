package dev.allot.nodes.core;

import static dev.allot.nodes.Messages.ended;
import static dev.allot.nodes.Messages.forgotten;
import static dev.allot.nodes.Messages.hello;
import static dev.allot.nodes.Messages.put;
import static dev.allot.nodes.Messages.run;
import static dev.allot.nodes.Messages.say;
import static dev.allot.nodes.Messages.started;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.nodes.Messages;
import dev.allot.nodes.drivers.agents.AgentDriver;
import dev.allot.platform.errors.ApiErrors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever an agent says, it changes only its own node and its own share of a run. */
class OwnNodeTest extends TermFixture {
  @Test
  void aHelloForAnotherNodeLeavesThatOneAttached() {
    busyNodes(2);

    Peer<AttachRequest, AttachResponse> stranger = open("n2", hello("n1"));

    assertThat(stranger.take()).isEmpty();
    assertThat(scheduler.take()).isEmpty();
    assertThat(state("n1")).isEqualTo("MIXED");
  }

  @Test
  void anAgentThatKnowsNoImagesFailsSuchAJobInPlaceOfRunningItBare() {
    sync(1);
    attach("n1");
    Run.Builder run = Messages.run(1, "n1").toBuilder();
    run.getLaunchBuilder().getJobBuilder().setContainerImage("tools.sif");
    scheduler.say(Messages.put(1, run.build()));
    pass(1);

    assertThat(agents.get("n1").take()).noneMatch(order -> order.getPut().hasLaunch());
    assertThat(ends()).singleElement().matches(end -> end.getMessage().contains("too old"));
  }

  @Test
  void wordOfAnotherNodesRunChangesNothingThere() {
    busyNodes(2);
    RunReport.Builder end = ended(1, EndCause.END_CAUSE_EXITED).toBuilder();
    end.getEndBuilder().setNodeFault("It is on fire.");

    agents.get("n2").say(say(end.build()));
    agents.get("n2").say(forgotten(1));
    attach("n2", started(2), end.build());

    assertThat(ends()).isEmpty();
    assertThat(agents.get("n1").take()).isEmpty();
    assertThat(state("n1")).isEqualTo("MIXED");
    assertThat(state("n2")).isIn("DRAINING", "CLEANING");
  }

  @Test
  void anEndToldInAdvanceDoesNotEndARunElsewhere() {
    busyNodes(2);
    agents.get("n2").say(say(ended(3, EndCause.END_CAUSE_EXITED)));

    scheduler.say(put(1, run(3, "n1")));

    assertThat(ends()).isEmpty();
    assertThat(agents.get("n1").take())
        .extracting(AttachResponse::getPut)
        .containsExactly(run(3, "n1"));
  }

  @Test
  void onlyTheFirstNodeSaysThatAScriptStartedOrHowItEnded() {
    busyNodes(2);
    scheduler.say(put(1, run(3, "n1", "n2")));

    agents.get("n2").say(say(ended(3, EndCause.END_CAUSE_EXITED)));
    assertThat(scheduler.take()).noneMatch(ControlResponse::hasReport);
    agents.get("n1").say(say(ended(3, EndCause.END_CAUSE_STOPPED)));

    assertThat(ends()).extracting(RunEnd::getCause).containsExactly(EndCause.END_CAUSE_NODE_DIED);
  }

  @Test
  void anExpelledAgentIsNotHeardEvenOnAStreamThatWasJustOpening() {
    busyNodes(2);
    Peer<AttachRequest, AttachResponse> opening =
        new Peer<>(link -> term.driver(AgentDriver.class).open("n1", link));

    term.expel("n1", ApiErrors.denied("Revoked."));
    opening.say(say(hello("n1")));
    agents.get("n1").say(say(ended(1, EndCause.END_CAUSE_EXITED)));

    assertThat(ends()).isEmpty();
    assertThat(state("n1")).isEqualTo("NOT_RESPONDING");
    assertThat(state("n2")).isEqualTo("MIXED");
  }

  @Test
  void aHelloWithMoreRunsThanANodeCanHaveIsRefused() {
    busyNodes(1);
    Hello.Builder hello = hello("n1");
    IntStream.rangeClosed(0, 10_000 + hello.getCpus()).forEach(job -> hello.addRuns(started(job)));

    assertThat(open("n1", hello).take()).isEmpty();
    assertThat(state("n1")).isEqualTo("MIXED");
  }

  @Test
  void aReportOfOneRunTooManyClosesTheStream() {
    sync(1);
    int most = 10_000 + hello("n1").getCpus();
    Peer<AttachRequest, AttachResponse> agent =
        attach(
            "n1",
            IntStream.rangeClosed(1, most).mapToObj(job -> started(job)).toArray(RunReport[]::new));

    agent.say(say(ended(1, EndCause.END_CAUSE_EXITED)));
    agent.say(forgotten(1));
    agent.say(say(started(most + 1)));
    assertThat(state("n1")).isEqualTo("CLEANING");

    agent.say(say(started(most + 2)));
    assertThat(state("n1")).isEqualTo("NOT_RESPONDING");
  }

  @Test
  void soDoAFewHugeReports() {
    busyNodes(2);
    String mebibyte = "x".repeat(1 << 20);

    for (int job = 100; job < 164; job++) {
      assertThat(state("n2")).isNotEqualTo("NOT_RESPONDING");
      RunReport.Builder report = started(job).toBuilder();
      report.getStartBuilder().setWorkDir(mebibyte);
      agents.get("n2").say(say(report.build()));
    }

    assertThat(state("n2")).isEqualTo("NOT_RESPONDING");
    assertThat(state("n1")).isEqualTo("MIXED");
  }
}
