package dev.allot.nodes.core;

import static dev.allot.nodes.Messages.drop;
import static dev.allot.nodes.Messages.ended;
import static dev.allot.nodes.Messages.forgotten;
import static dev.allot.nodes.Messages.put;
import static dev.allot.nodes.Messages.run;
import static dev.allot.nodes.Messages.say;
import static dev.allot.nodes.Messages.started;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunReport;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Loses messages, streams and leaders at random, against a model scheduler and model agents. */
class RandomFaultsTest extends TermFixture {
  private static final List<String> NODES = List.of("n1", "n2", "n3");

  /** The scheduler's database. */
  private final Map<Long, Run> wanted = new TreeMap<>();

  private final Map<Long, EndCause> results = new TreeMap<>();

  /** Each node's spool. */
  private final Map<String, Map<Long, RunReport>> spools = new TreeMap<>();

  private final Set<Long> starts = new HashSet<>();
  private final Set<String> holding = new HashSet<>();
  private final Set<String> dying = new HashSet<>();
  private long schedulerEpoch = 1;
  private long jobs;
  private boolean timeHasPassed;

  static LongStream seeds() {
    return LongStream.range(0, 100);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyRunEndsAndNoneStartsTwiceOrEndsEarly(long seed) {
    Random random = new Random(seed);
    NODES.forEach(node -> spools.put(node, new TreeMap<>()));
    resync();
    for (int step = 0; step < 400; step++) {
      String node = NODES.get(random.nextInt(NODES.size()));
      switch (random.nextInt(30)) {
        case 0 -> {
          beginTerm();
          resync();
        }
        case 1 -> {
          schedulerEpoch++;
          resync();
        }
        case 2 -> Optional.ofNullable(agents.remove(node)).ifPresent(a -> a.inbox.onClosed());
        case 3 -> {
          timeHasPassed |= seed % 2 == 0;
          pass(timeHasPassed ? 200 : 0);
        }
        case 4, 5 -> reattach(node);
        case 6, 7, 8 -> submit(node, NODES.get(random.nextInt(NODES.size())));
        case 9, 10 -> finishOne(node);
        default -> {
          if (random.nextBoolean()) {
            obeyOne(node);
          } else {
            hearOne();
          }
        }
      }
    }
    settle();

    assertThat(results).hasSize((int) jobs);
    assertThat(spools.values()).allMatch(Map::isEmpty);
    // A node that let a stop go unanswered for long is drained.
    assertThat(NODES).extracting(this::state).isSubsetOf("IDLE", "DRAINED");
    if (!timeHasPassed) {
      assertThat(NODES).extracting(this::state).containsOnly("IDLE");
      assertThat(results.values()).containsOnly(EndCause.END_CAUSE_EXITED);
    }
  }

  private void settle() {
    NODES.stream().filter(node -> !agents.containsKey(node)).forEach(this::reattach);
    for (int round = 0; round < 1000; round++) {
      NODES.forEach(this::obeyOne);
      NODES.forEach(this::finishOne);
      hearOne();
    }
  }

  private void resync() {
    sync(schedulerEpoch, wanted.values().toArray(Run[]::new));
  }

  private void reattach(String node) {
    attach(node, spools.get(node).values().toArray(RunReport[]::new));
  }

  private void submit(String head, String other) {
    Run run = head.equals(other) ? run(++jobs, head) : run(++jobs, head, other);
    wanted.put(jobs, run);
    scheduler.say(put(schedulerEpoch, run));
  }

  private void hearOne() {
    ControlResponse event = scheduler.received.poll();
    if (event == null || !event.hasReport()) {
      return;
    }
    long job = event.getReport().getId().getJob();
    wanted.computeIfPresent(job, (_, run) -> run.toBuilder().clearLaunch().build());
    if (event.getReport().hasEnd() && wanted.remove(job) != null) {
      EndCause cause = event.getReport().getEnd().getCause();
      if (cause != EndCause.END_CAUSE_NODE_LOST) {
        assertThat(NODES)
            .filteredOn(
                node ->
                    cause == EndCause.END_CAUSE_NODE_DIED || !holding.contains(node + "/" + job))
            .extracting(node -> spools.get(node).get(job))
            .as("a run said to be dead is")
            .allMatch(report -> report == null || report.hasEnd());
      }
      results.put(job, cause);
      scheduler.say(drop(schedulerEpoch, job));
    }
  }

  private void obeyOne(String node) {
    AttachResponse order = agents.containsKey(node) ? agents.get(node).received.poll() : null;
    if (order == null) {
      return;
    }
    Map<Long, RunReport> spool = spools.get(node);
    if (order.hasDrop()) {
      long job = order.getDrop().getJob();
      assertThat(wanted).as("only what the scheduler gave up is dropped").doesNotContainKey(job);
      spool.remove(job);
      agents.get(node).say(forgotten(job));
      return;
    }
    long job = order.getPut().getId().getJob();
    boolean holds = order.getPut().getHolds();
    if (holds) {
      holding.add(node + "/" + job);
    }
    if (order.getPut().getStop()) {
      dying.add(node + "/" + job);
      if (!spool.containsKey(job)) {
        record(node, ended(job, EndCause.END_CAUSE_STOPPED).toBuilder().clearStart().build());
      }
    } else if (!spool.containsKey(job)) {
      assertThat(order.getPut().hasLaunch()).isTrue();
      assertThat(holds || starts.add(job)).as("job %d starts once", job).isTrue();
      record(node, started(job));
    }
  }

  private void finishOne(String node) {
    spools.get(node).values().stream()
        .filter(report -> !report.hasEnd())
        .map(report -> report.getId().getJob())
        .filter(job -> !holding.contains(node + "/" + job) || dying.contains(node + "/" + job))
        .findFirst()
        .map(
            job ->
                ended(
                    job,
                    dying.contains(node + "/" + job)
                        ? EndCause.END_CAUSE_STOPPED
                        : EndCause.END_CAUSE_EXITED))
        .ifPresent(report -> record(node, report));
  }

  private void record(String node, RunReport report) {
    spools.get(node).put(report.getId().getJob(), report);
    if (agents.containsKey(node)) {
      agents.get(node).say(say(report));
    }
  }
}
