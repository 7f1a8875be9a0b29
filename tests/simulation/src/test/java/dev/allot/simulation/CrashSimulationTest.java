package dev.allot.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the real cores of the scheduler, the lease, the node service, the agent and the ledger on
 * one thread from one seed. Processes die between any two effects, freeze and are cut off; clocks
 * jump; messages are lost, repeated and overtaken; commits fail or lose their answers; and nodes
 * lose power. Safety is checked after each step. Then the faults stop, and all work must finish.
 *
 * <p>{@code -Dallot.seeds=N} runs more seeds, and {@code -Dallot.seed=N} replays one.
 */
class CrashSimulationTest {
  private static final int SEEDS = 300;
  private static final Logger QUIET = Logger.getLogger("dev.allot");

  @BeforeAll
  static void expectWarnings() {
    QUIET.setLevel(Level.SEVERE);
  }

  @Test
  void everyAcknowledgedJobRunsOnceAndIsChargedOnce() {
    Integer only = Integer.getInteger("allot.seed");
    IntStream seeds =
        only != null
            ? IntStream.of(only)
            : IntStream.range(0, Integer.getInteger("allot.seeds", SEEDS));
    SoftAssertions all = new SoftAssertions();
    seeds.forEach(
        seed ->
            all.assertThatCode(() -> play(seed, Bug.NONE))
                .as("-Dallot.seed=%d", seed)
                .doesNotThrowAnyException());
    all.assertAll();
  }

  @ParameterizedTest
  @CsvSource({
    "NO_EPOCH_CHECK, is lost|starts twice|goes back",
    "ANSWER_BEFORE_COMMIT, is lost",
    "NO_DEDUPLICATION, charged exactly once"
  })
  void itCatchesABugPutInOnPurpose(Bug bug, String harm) {
    Stream<String> failures =
        IntStream.range(0, SEEDS)
            .mapToObj(seed -> catchThrowable(() -> play(seed, bug)))
            .filter(AssertionError.class::isInstance)
            .map(Throwable::getMessage);

    assertThat(failures.filter(Pattern.compile(harm).asPredicate()).findFirst()).isPresent();
  }

  @Test
  void aSeedGivesTheSameHistoryAgain() {
    assertThat(play(1, Bug.NONE).ledger.rows).isNotEmpty().isEqualTo(play(1, Bug.NONE).ledger.rows);
  }

  private static SimulatedCluster play(int seed, Bug bug) {
    World world = new World(seed, bug);
    SimulatedCluster cluster = new SimulatedCluster(world);
    Clients.begin(world, cluster);
    world.runFor(200_000, cluster::checkSafety);
    world.faulty = false;
    for (int waits = 0; !cluster.isAtRest(); waits++) {
      assertThat(waits)
          .as("all work ends once the faults stop: %s", cluster.tables.active())
          .isLessThan(60);
      world.runFor(10_000, cluster::checkSafety);
    }
    FinalAudit.check(cluster);
    return cluster;
  }
}
