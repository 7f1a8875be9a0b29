package dev.allot.agent.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AgentCoreTest {
  private static final Logger CORE_LOG = Logger.getLogger(AgentCore.class.getPackageName());

  private FakeNode node = new FakeNode();

  @BeforeEach
  void start() throws IOException {
    CORE_LOG.setLevel(Level.SEVERE);
    node.restartAgent();
  }

  @Test
  void refusesDeposedLeadersEvenAfterARestart() throws IOException {
    node.core.onMessage(put(1).setNodeEpoch(5).setSchedulerEpoch(7).build());

    for (AttachResponse.Builder stale :
        List.of(
            put(2).setNodeEpoch(4).setSchedulerEpoch(7),
            put(2).setNodeEpoch(5).setSchedulerEpoch(6),
            put(2).setNodeEpoch(5).setSchedulerEpoch(0))) {
      node.restartAgent();
      node.core.onMessage(stale.build());

      assertThat(node.connected).isFalse();
      assertThat(node.kept).containsOnlyKeys(id(1));
    }
  }

  @Test
  void keepsItsJobsAndTriesEverySecondWhileCutOff() {
    node.core.onMessage(put(1).build());
    node.claimNext();

    for (int second = 0; second < 1000; second++) {
      node.core.onDisconnected("The network is down.");
      node.pass(1000);
      assertThat(node.connected).isTrue();
    }

    assertThat(node.kept.get(id(1)).stopped).isFalse();
    assertThat(node.sent.getLast().getHello().getRuns(0).hasStart()).isTrue();
  }

  @Test
  void endsThatAHelloHasNoRoomForAreSentAsOthersAreDropped() throws IOException {
    for (int job = 1; job <= 3; job++) {
      node.core.onMessage(put(job).build());
      node.claimNext();
      node.exit(id(job));
      FakeNode.Kept run = node.kept.get(id(job));
      run.report =
          run.report.toBuilder()
              .setEnd(RunEnd.newBuilder().setMessage("x".repeat(9 << 20)))
              .build();
    }
    node.restartAgent();

    assertThat(node.sent.getLast().getHello().getRunsList())
        .extracting(RunReport::hasEnd)
        .containsExactly(true, true, false);
    node.core.onMessage(order().setDrop(id(1)).build());
    assertThat(node.sent.getLast().getReport().getId()).isEqualTo(id(3));
    assertThat(node.sent.getLast().getReport().hasEnd()).isTrue();
  }

  @Test
  void beatsAtTheIntervalThatItIsGiven() {
    AttachResponse.Builder welcome = order();
    welcome.getWelcomeBuilder().getHeartbeatIntervalBuilder().setSeconds(2);
    node.core.onMessage(welcome.build());

    for (int second = 0; second < 60; second++) {
      node.pass(1000);
    }

    assertThat(node.sent).filteredOn(AttachRequest::hasHeartbeat).hasSize(30);
  }

  @Test
  void startsNothingThatItCannotRecord() {
    node.core.onMessage(order().setDrop(id(9)).build());
    node.diskFull = true;

    node.core.onMessage(put(1).build());

    assertThat(node.launching).isEmpty();
    assertThat(node.sent.getLast().getReport().getEnd().getMessage()).contains("No space");
  }

  @Test
  void stopsARunThatAnEarlierAgentsSupervisorClaimedLate() throws IOException {
    node.core.onMessage(put(1).build());
    node.restartAgent();
    node.claimNext();

    node.core.onMessage(order().setDrop(id(1)).build());

    assertThat(node.kept.get(id(1)).stopped).isTrue();
    assertThat(node.sent).noneMatch(AttachRequest::hasForgotten);
  }

  @Test
  void whateverHappensNoRunStartsTwiceAndEveryDroppedOneGoes() throws IOException {
    int started = 0;
    for (long seed = 0; seed < 300; seed++) {
      node = new FakeNode();
      node.restartAgent();
      shake(new Random(seed));
      node.diskFull = false;
      for (int round = 0; round < 3; round++) {
        node.pass(1000);
        for (int job = 0; job < 8; job++) {
          node.core.onMessage(order().setDrop(id(job)).build());
          while (!node.launching.isEmpty()) {
            node.claimNext();
          }
          if (node.kept.containsKey(id(job)) && node.kept.get(id(job)).stopped) {
            node.exit(id(job));
          }
        }
      }

      assertThat(node.starts).as("seed %d", seed).doesNotHaveDuplicates();
      assertThat(node.kept).as("seed %d", seed).isEmpty();
      started += node.starts.size();
    }
    assertThat(started).isGreaterThan(500);
  }

  private void shake(Random random) throws IOException {
    Set<Integer> dropped = new HashSet<>();
    for (int step = 0; step < 150; step++) {
      int job = random.nextInt(8);
      AttachResponse.Builder put = put(job);
      switch (random.nextInt(20)) {
        case 0 -> node.restartAgent();
        case 1 -> node.core.onDisconnected("The network is down.");
        case 2 -> node.diskFull = random.nextInt(4) == 0;
        case 3 -> dropped.add(job);
        case 4, 5 -> node.exit(id(job));
        case 6, 7, 8 -> node.claimNext();
        case 9, 10, 11, 12 -> node.pass(random.nextInt(1000));
        default -> {
          put.getPutBuilder().setStop(random.nextInt(10) == 0);
          node.core.onMessage((dropped.contains(job) ? order().setDrop(id(job)) : put).build());
        }
      }
    }
  }

  private static AttachResponse.Builder order() {
    return AttachResponse.newBuilder().setNodeEpoch(1).setSchedulerEpoch(1);
  }

  private static AttachResponse.Builder put(long job) {
    return order().setPut(Run.newBuilder().setId(id(job)).setLaunch(Launch.getDefaultInstance()));
  }

  private static RunId id(long job) {
    return RunId.newBuilder().setJob(job).setAttempt(1).build();
  }
}
