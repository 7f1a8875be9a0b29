package dev.allot.nodes.core;

import static dev.allot.nodes.Messages.drop;
import static dev.allot.nodes.Messages.ended;
import static dev.allot.nodes.Messages.id;
import static dev.allot.nodes.Messages.run;
import static dev.allot.nodes.Messages.say;
import static dev.allot.nodes.Messages.started;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.nodes.Messages;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SilenceTest extends TermFixture {
  @Test
  void aSilentNodeTakesNoWorkAtOnceAndKeepsItsJobsUntilTheTimeout() {
    busyNodes(4);
    pass(50);
    cutOff("n1");
    assertThat(scheduler.take().getFirst().getNode().getUnavailableReason()).isNotEmpty();

    pass(299);
    assertThat(ends()).isEmpty();
    assertThat(state("n1")).isEqualTo("NOT_RESPONDING");
    pass(1);

    assertThat(ends())
        .extracting(RunEnd::getCause, end -> end.getTime().getSeconds())
        .containsExactly(tuple(EndCause.END_CAUSE_NODE_LOST, 50L));
    assertThat(state("n1")).isEqualTo("DOWN");
  }

  @Test
  void anOpenStreamWithoutHeartbeatsIsSilent() {
    busyNodes(1);
    Peer<AttachRequest, AttachResponse> frozen = agents.remove("n1");

    pass(10);

    assertThat(frozen.closedWith).isNotNull();
    assertThat(state("n1")).isEqualTo("NOT_RESPONDING");
  }

  @Test
  void timeIsCountedOnlyWhileThisLeaderServes() {
    busyNodes(2);
    cutOff("n1");
    pass(290);
    term.tick(Duration.ofHours(1).toMillis());
    assertThat(ends()).isEmpty();
    assertThat(state("n2")).isEqualTo("MIXED");

    beginTerm();
    attach("n2", started(2));
    sync(1, run(1, "n1"), run(2, "n2"));
    pass(299);
    assertThat(ends()).isEmpty();
    pass(1);
    assertThat(ends()).hasSize(1);
  }

  @Test
  void manyThatFallSilentTogetherAreKeptAndTheLastGetsAWholeTimeout() {
    busyNodes(4);
    cutOff("n1");
    pass(20);
    cutOff("n2");

    pass(3000);
    assertThat(ends()).isEmpty();
    assertThat(term.operations().get("n1").getReason()).contains("many others");

    attach("n2", started(2));
    pass(299);
    assertThat(ends()).isEmpty();
    pass(1);
    assertThat(ends()).hasSize(1);
  }

  @Test
  void inALargeClusterAFewAreNotMany() {
    busyNodes(50);
    List.of("n1", "n2", "n3", "n4").forEach(this::cutOff);

    pass(300);

    assertThat(ends()).hasSize(4);
  }

  @Test
  void nodesThatAreDownOrSwitchedOffAfterADrainDoNotMakeMany() {
    busyNodes(3);
    cutOff("n3");
    pass(300);
    term.operations().drain("n2", "new disk", "admin");

    beginTerm();
    sync(1, run(1, "n1"));
    pass(300);

    assertThat(ends()).hasSize(1);
  }

  @Test
  void aFenceDeclaresJobsDeadEvenToTheNextLeader() {
    busyNodes(2);
    cutOff("n1");
    cutOff("n2");

    term.operations().fence("n1", "burnt", "admin");
    assertThat(ends()).extracting(RunEnd::getCause).containsExactly(EndCause.END_CAUSE_NODE_DIED);
    beginTerm();
    sync(1, run(1, "n1"), run(2, "n2"));

    assertThat(ends()).extracting(RunEnd::getCause).containsExactly(EndCause.END_CAUSE_NODE_DIED);
    assertThat(term.operations().get("n1").getDrain().getReason()).isEqualTo("burnt");
  }

  @Test
  void aRunThatWasGivenUpIsKilledOnlyOnceTheSchedulerHasStoredThat() {
    busyNodes(1);
    cutOff("n1");
    pass(300);

    Peer<AttachRequest, AttachResponse> back = attach("n1", started(1));
    assertThat(back.take()).isEmpty();
    assertThat(state("n1")).isEqualTo("CLEANING");
    scheduler.say(drop(1, 1));

    assertThat(back.take()).extracting(AttachResponse::getDrop).containsExactly(id(1));
    back.say(say(ended(1, EndCause.END_CAUSE_STOPPED)));
    assertThat(state("n1")).isEqualTo("IDLE");
  }

  @Test
  void aNodeThatIsBackBeforeTheSchedulerLosesNothing() {
    busyNodes(1);
    scheduler.inbox.onClosed();
    cutOff("n1");
    pass(1000);

    attach("n1", started(1));
    sync(2, run(1, "n1"));

    assertThat(ends()).isEmpty();
    assertThat(state("n1")).isEqualTo("MIXED");
  }

  @Test
  void aJobThatLosesAnotherNodeIsDeadOnlyWhenItsScriptIs() {
    Peer<AttachRequest, AttachResponse> head = attach("n1");
    Peer<AttachRequest, AttachResponse> other = attach("n2");
    sync(1, run(1, "n1", "n2"));
    other.say(say(started(1)));
    head.say(say(started(1)));
    other.take();
    cutOff("n2");

    term.operations().fence("n2", "burnt", "admin");
    assertThat(ends()).isEmpty();
    assertThat(head.take().getLast().getPut().getStop()).isTrue();
    head.say(say(ended(1, EndCause.END_CAUSE_STOPPED)));

    assertThat(ends())
        .extracting(RunEnd::getCause, RunEnd::getMessage)
        .containsExactly(
            tuple(
                EndCause.END_CAUSE_NODE_DIED, "The job was ended because its node n2 went down."));
    assertThat(other.take()).isEmpty();
  }

  @Test
  void aRunOnAnUnknownNodeGetsTheSameTimeout() {
    sync(1, run(1, "gone"));

    pass(299);
    assertThat(ends()).isEmpty();
    pass(1);

    assertThat(ends()).hasSize(1);
    assertThat(term.operations().list("", 10)).isEmpty();
    assertThat(store.load()).isEmpty();
  }

  @Test
  void inAVeryLargeClusterHeartbeatsAreRarerAndAreAwaitedForLonger() {
    sync(1);
    for (int number = 1; number < 3000; number++) {
      attach("n" + number);
    }
    Peer<AttachRequest, AttachResponse> last = open("last", Messages.hello("last"));

    assertThat(last.received.remove().getWelcome().getHeartbeatInterval().getSeconds())
        .isEqualTo(6);
    pass(13);
    assertThat(state("last")).isEqualTo("IDLE");
    pass(1);
    assertThat(state("last")).isEqualTo("NOT_RESPONDING");
  }
}
