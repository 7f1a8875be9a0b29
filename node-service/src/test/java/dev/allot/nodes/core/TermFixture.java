package dev.allot.nodes.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.nodes.MemoryNodeStore;
import dev.allot.nodes.Messages;
import dev.allot.nodes.drivers.agents.AgentDriver;
import dev.allot.nodes.leader.NodeTerm;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;

/** A term with a scheduler and agents that the test speaks for. */
abstract class TermFixture {
  final MemoryNodeStore store = new MemoryNodeStore();
  final Map<String, Peer<AttachRequest, AttachResponse>> agents = new TreeMap<>();
  Peer<ControlRequest, ControlResponse> scheduler;
  NodeTerm term;
  Instant now = Instant.EPOCH;
  private long epoch;

  @BeforeEach
  void beginTerm() {
    agents.clear();
    term =
        new NodeTerm(new Timeouts(Duration.ofMinutes(5), Duration.ofMinutes(10)), store, () -> now);
    term.add(new AgentDriver(++epoch, term.driverEvents(), () -> now));
  }

  void sync(long schedulerEpoch, Run... runs) {
    scheduler = new Peer<>(term::openScheduler);
    for (Run run : runs) {
      scheduler.say(Messages.put(schedulerEpoch, run));
    }
    scheduler.say(Messages.synced(schedulerEpoch));
  }

  Peer<AttachRequest, AttachResponse> open(String token, Hello.Builder hello) {
    Peer<AttachRequest, AttachResponse> agent =
        new Peer<>(link -> term.driver(AgentDriver.class).open(token, link));
    agent.say(Messages.say(hello));
    return agent;
  }

  Peer<AttachRequest, AttachResponse> attach(String node, RunReport... runs) {
    Peer<AttachRequest, AttachResponse> agent =
        open(node, Messages.hello(node).addAllRuns(List.of(runs)));
    assertThat(agent.received.remove().hasWelcome()).isTrue();
    agents.put(node, agent);
    return agent;
  }

  /** Nodes n1 to nN, each running the job of its number. */
  void busyNodes(int count) {
    sync(1);
    for (int job = 1; job <= count; job++) {
      Peer<AttachRequest, AttachResponse> agent = attach("n" + job);
      scheduler.say(Messages.put(1, Messages.run(job, "n" + job)));
      agent.say(Messages.say(Messages.started(job)));
      agent.take();
    }
    scheduler.take();
  }

  void cutOff(String node) {
    agents.remove(node).inbox.onClosed();
  }

  void pass(int seconds) {
    for (int second = 0; second < seconds; second++) {
      now = now.plusSeconds(1);
      agents.values().forEach(agent -> agent.say(Messages.HEARTBEAT));
      term.tick(1000);
    }
  }

  /** The ends that the scheduler has been told of since the last time. */
  List<RunEnd> ends() {
    return scheduler.take().stream()
        .map(ControlResponse::getReport)
        .filter(RunReport::hasEnd)
        .map(RunReport::getEnd)
        .toList();
  }

  String state(String node) {
    return term.operations().get(node).getState().name().replace("NODE_STATE_", "");
  }
}
