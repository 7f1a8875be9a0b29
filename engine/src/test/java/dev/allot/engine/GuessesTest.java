package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.priority.Guesses;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Guesses of run times order the queue, within an allowance. */
class GuessesTest {
  private static final long HOUR = 3600;

  private final Scenario cluster = Scenario.withNodes(4, 1);

  @BeforeEach
  void teachThatAdaIsQuickAndBobIsNot() {
    cluster.set(Site::useDefaults);
    cluster.set(site -> site.backfill = site.backfill.withMinPatienceSeconds(7 * 24 * HOUR));
    cluster.submit(Ask.job().by("bob").seconds(6 * HOUR));
    cluster.finish(cluster.submit(Ask.job().seconds(6 * HOUR)));
    cluster.runFor(6 * HOUR);
  }

  @Test
  void aJobOfAnOwnerWhoseRunsAreShortGoesFirst() {
    long blocker = cluster.submit(Ask.job().by("bob").nodes(4).seconds(HOUR));
    cluster.submit(Ask.job().by("bob").nodes(4).seconds(3 * HOUR));
    long quick = cluster.submit(Ask.job().nodes(4).seconds(6 * HOUR));

    cluster.runFor(HOUR);

    assertThat(cluster.state(blocker)).isEqualTo(JobState.COMPLETED);
    assertThat(cluster.state(quick)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aShorterLimitStillRanksHigher() {
    cluster.submit(Ask.job().by("bob").nodes(4).seconds(HOUR));
    cluster.submit(Ask.job().nodes(4).seconds(6 * HOUR));
    long shorter = cluster.submit(Ask.job().nodes(4).seconds(HOUR));

    cluster.runFor(HOUR);

    assertThat(cluster.state(shorter)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void noPlannedStartRestsOnAGuess() {
    cluster.submit(Ask.job().by("bob").seconds(HOUR));
    cluster.submit(Ask.job().by("bob").nodes(4).seconds(HOUR));

    long guessedShort = cluster.submit(Ask.job().seconds(6 * HOUR).with(spec -> spec.nice(20_000)));

    assertThat(cluster.state(guessedShort)).isEqualTo(JobState.PENDING);
  }

  /** Each long job is followed by short ones, which make the owner look quick again. */
  @Test
  void aUserWhoGamesTheGuessGainsNoMoreThanTheAllowance() {
    cluster.submit(Ask.job().by("bob").nodes(4).seconds(HOUR));
    List<Long> honest =
        IntStream.range(0, 30)
            .mapToObj(_ -> cluster.submit(Ask.job().by("bob").nodes(4).seconds(2 * HOUR)))
            .toList();
    List<Long> gamed =
        IntStream.range(0, 30)
            .mapToObj(_ -> cluster.submit(Ask.job().nodes(4).seconds(3 * HOUR)))
            .toList();

    for (int turn = 0; turn < 12; turn++) {
      IntStream.range(0, 5).forEach(_ -> cluster.submit(Ask.job().nodes(4).seconds(1)));
      cluster.runFor(3 * HOUR + 10);
    }

    assertThat(cluster.state(honest.getLast())).isEqualTo(JobState.PENDING);
    double days = gamed.stream().filter(id -> cluster.state(id) != JobState.PENDING).count() / 8.0;
    assertThat(days).isPositive().isLessThanOrEqualTo(Guesses.ALLOWANCE_DAYS);
  }
}
