package dev.allot.nodes.core;

import static dev.allot.nodes.Messages.drop;
import static dev.allot.nodes.Messages.ended;
import static dev.allot.nodes.Messages.forgotten;
import static dev.allot.nodes.Messages.hello;
import static dev.allot.nodes.Messages.id;
import static dev.allot.nodes.Messages.put;
import static dev.allot.nodes.Messages.run;
import static dev.allot.nodes.Messages.say;
import static dev.allot.nodes.Messages.started;
import static dev.allot.nodes.Messages.synced;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.Quantities;
import io.grpc.Status;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReconciliationTest extends TermFixture {
  @Test
  void carriesARunFromPutToDropWithoutWritingAnything() {
    Peer<AttachRequest, AttachResponse> agent = attach("n1");
    sync(4);
    scheduler.take();

    scheduler.say(put(4, run(1, "n1")));
    assertThat(state("n1")).isEqualTo("MIXED");
    agent.say(say(started(1)));
    pass(600);
    agent.say(say(ended(1, EndCause.END_CAUSE_EXITED)));
    scheduler.say(drop(4, 1));

    AttachResponse.Builder order = AttachResponse.newBuilder().setNodeEpoch(1).setSchedulerEpoch(4);
    assertThat(agent.take())
        .containsExactly(order.setPut(run(1, "n1")).build(), order.setDrop(id(1)).build());
    assertThat(scheduler.take())
        .extracting(ControlResponse::getReport)
        .containsExactly(started(1), ended(1, EndCause.END_CAUSE_EXITED));
    assertThat(state("n1")).isEqualTo("IDLE");
    assertThat(store.writes).as("only the registration").hasValue(1);
  }

  @Test
  void ordersNothingUntilThePictureIsWholeAndThenAnswersInOrder() {
    Peer<AttachRequest, AttachResponse> agent = attach("n1", started(1), started(2));
    scheduler = new Peer<>(term::openScheduler);
    scheduler.say(put(1, run(1, "n1")));
    assertThat(agent.take()).isEmpty();
    assertThat(scheduler.take()).isEmpty();
    assertThatThrownBy(() -> state("n1")).hasMessageStartingWith("UNAVAILABLE");

    scheduler.say(synced(1));

    assertThat(scheduler.take())
        .extracting(event -> event.getEventCase().name())
        .containsExactly("NODE", "SYNCED", "REPORT");
    List<AttachResponse> orders = agent.take();
    assertThat(orders.get(0).getDrop()).isEqualTo(id(2));
    assertThat(orders.get(1).getPut()).isEqualTo(run(1, "n1").toBuilder().clearLaunch().build());
  }

  @Test
  void aNewSchedulerReplacesTheOldWhichCannotComeBack() {
    busyNodes(1);
    Peer<ControlRequest, ControlResponse> old = scheduler;
    sync(2, run(1, "n1"));
    old.say(drop(1, 1));
    sync(1);

    assertThat(old.closedWith.getCode()).isEqualTo(Status.Code.FAILED_PRECONDITION);
    assertThat(scheduler.closedWith.getCode()).isEqualTo(Status.Code.FAILED_PRECONDITION);
    assertThat(agents.get("n1").take()).noneMatch(AttachResponse::hasDrop);
  }

  @Test
  void anAbandonedStreamThatArrivesLateKillsNothing() {
    Peer<AttachRequest, AttachResponse> agent = attach("n1");
    Peer<ControlRequest, ControlResponse> late = new Peer<>(term::openScheduler);
    scheduler = new Peer<>(term::openScheduler);
    scheduler.say(synced(1).toBuilder().setStreamNumber(2).build());
    scheduler.say(put(1, run(1, "n1")).toBuilder().setStreamNumber(2).build());

    late.say(synced(1).toBuilder().setStreamNumber(1).build());

    assertThat(late.closedWith.getCode()).isEqualTo(Status.Code.FAILED_PRECONDITION);
    assertThat(scheduler.closedWith).isNull();
    assertThat(agent.take()).extracting(AttachResponse::getPut).containsExactly(run(1, "n1"));
    sync(2, run(1, "n1"));
    assertThat(scheduler.closedWith).as("a new epoch counts anew").isNull();
  }

  @Test
  void aReportWithAnImpossibleTimeNeverReachesTheScheduler() {
    busyNodes(2);
    RunReport.Builder report = started(1).toBuilder();
    report.getEndBuilder().getTimeBuilder().setSeconds(Long.MAX_VALUE);

    agents.get("n1").say(say(report.build()));
    Status greeting = open("n1", hello("n1").addRuns(report)).closedWith;

    assertThat(agents.get("n1").closedWith.getDescription()).contains("end.time");
    assertThat(greeting.getDescription()).contains("end.time");
    assertThat(ends()).isEmpty();
  }

  @Test
  void aNodeIsNotReusedUntilASupersededRunIsGone() {
    sync(1, run(2, "n1"));
    Peer<AttachRequest, AttachResponse> agent = attach("n1", started(1));

    assertThat(state("n1")).isEqualTo("CLEANING");
    assertThat(scheduler.take().getLast().getNode().getUnavailableReason()).isNotEmpty();
    assertThat(agent.take()).extracting(AttachResponse::getDrop).containsExactly(id(1));

    agent.say(forgotten(1));

    assertThat(agent.take()).extracting(AttachResponse::getPut).containsExactly(run(2, "n1"));
    assertThat(scheduler.take().getLast().getNode().getUnavailableReason()).isEmpty();
  }

  @Test
  void aNodeSpeaksOnlyForItselfAndItsOwnRuns() {
    busyNodes(2);

    agents.get("n2").say(say(ended(1, EndCause.END_CAUSE_EXITED)));
    Status refusal = open("n2", hello("n1")).closedWith;

    assertThat(ends()).isEmpty();
    assertThat(refusal.getCode()).isEqualTo(Status.Code.PERMISSION_DENIED);
    assertThat(open("n3", hello("n3").setCpus(0)).closedWith.getDescription()).contains("cpus");
    assertThat(store.load()).hasSize(2);
  }

  @Test
  void aRestartedAgentReplacesItsStreamButAnotherSpoolWaitsForTheJobsToGo() {
    busyNodes(1);
    Peer<AttachRequest, AttachResponse> before = agents.get("n1");
    attach("n1", started(1));
    before.inbox.onClosed();
    assertThat(state("n1")).isEqualTo("MIXED");

    Hello.Builder other = hello("n1").setSpoolId("other");
    assertThat(open("n1", other).closedWith.getDescription()).contains("attached already");
    cutOff("n1");
    assertThat(open("n1", other).closedWith.getDescription()).contains("fence");
    term.operations().fence("n1", "reinstalled", "admin");
    assertThat(open("n1", other).closedWith).isNotNull();
    scheduler.say(drop(1, 1));
    assertThat(open("n1", other).closedWith).isNull();
  }

  @Test
  void aDrainKeepsJobsAndOutlastsTheLeader() {
    busyNodes(1);

    term.operations().drain("n1", "bad fan", "admin");
    assertThat(state("n1")).isEqualTo("DRAINING");
    assertThat(agents.get("n1").take()).isEmpty();
    beginTerm();
    attach("n1");
    sync(1);

    assertThat(state("n1")).isEqualTo("DRAINED");
    assertThat(scheduler.take().getFirst().getNode().getUnavailableReason()).isEqualTo("bad fan");
    term.operations().resume("n1");
    assertThat(scheduler.take().getFirst().getNode().getUnavailableReason()).isEmpty();
  }

  @Test
  void onlyASilentNodeWithoutJobsIsDeleted() {
    busyNodes(1);
    NodeOperations nodes = term.operations();

    assertThatThrownBy(() -> nodes.delete("n1")).hasMessageContaining("Stop its agent");
    assertThatThrownBy(() -> nodes.fence("n1", "dead", "admin")).hasMessageContaining("answering");
    cutOff("n1");
    assertThatThrownBy(() -> nodes.delete("n1")).hasMessageContaining("still has jobs");
    scheduler.say(drop(1, 1));
    nodes.delete("n1");

    assertThat(scheduler.take().getLast().getNodeRemoved()).isEqualTo("n1");
    assertThat(store.load()).isEmpty();
    assertThatThrownBy(() -> nodes.get("n1")).hasMessageStartingWith("NOT_FOUND");
  }

  @Test
  void countsGpusInAllAndByType() {
    open("g1", hello("g1").addAllGpuTypes(List.of("a100", "a100", "")));
    sync(1);

    Quantities capacity = scheduler.take().getFirst().getNode().getCapacity();

    assertThat(capacity.getGpus()).isEqualTo(3);
    assertThat(capacity.getOthersMap()).isEqualTo(Map.of("gpu:a100", 2L));
  }
}
