package dev.allot.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.replay.EstimateScorer;
import dev.allot.simulator.replay.NamedPolicy;
import dev.allot.simulator.replay.Replay;
import dev.allot.simulator.report.ReplayMetrics;
import dev.allot.simulator.shares.LogAccounts;
import dev.allot.simulator.workload.LoggedJob;
import dev.allot.simulator.workload.WorkloadLog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replays real logs, which are not part of the project. */
@Tag("replays")
class PublishedResultsTest {
  private static final Path TRACES = Path.of(System.getProperty("allot.root"), "../shared/traces");

  @ParameterizedTest
  @CsvSource({"KTH-SP2-1996-2, 100, 92.58, 48", "SDSC-BLUE-2000-4.2-cln, 1152, 36.52, 16.5"})
  void easyIsAsPublishedAndTheDefaultDoesBetter(
      String log, int processors, double published, double target) {
    List<LoggedJob> jobs = read(log, processors);

    ReplayMetrics easy = replay(jobs, NamedPolicy.EASY, processors);
    ReplayMetrics ours = replay(jobs, NamedPolicy.DEFAULT, processors);

    assertThat(easy.meanSlowdown()).isCloseTo(published, within(0.03 * published));
    assertThat(ours.meanSlowdown()).isLessThanOrEqualTo(target);
    assertThat((double) ours.waitAt(1)).isLessThanOrEqualTo(1.25 * (double) easy.waitAt(1));
  }

  @ParameterizedTest
  @CsvSource({"KTH-SP2-1996-2, 100, 45", "SDSC-BLUE-2000-4.2-cln, 1152, 15"})
  void accountsCostNoWaitingAndStarveNoJob(String log, int processors, double target) {
    List<LoggedJob> jobs = read(log, processors);
    Accounts accounts = LogAccounts.of(jobs, null, processors, Assertions::fail).accounts();

    ReplayMetrics easy = replay(jobs, NamedPolicy.EASY, processors);
    ReplayMetrics ours =
        new ReplayMetrics(
            "",
            Replay.run(
                jobs,
                new Machine.Pool(processors),
                NamedPolicy.DEFAULT.policy(),
                accounts,
                new EstimateScorer(0),
                _ -> {}),
            processors);

    assertThat(ours.meanSlowdown()).isLessThanOrEqualTo(target);
    assertThat((double) ours.waitAt(1)).isLessThanOrEqualTo(1.5 * (double) easy.waitAt(1));
  }

  @Test
  void shortestFirstIsAsPublished() {
    assertThat(replay(read("KTH-SP2-1996-2", 100), NamedPolicy.SJBF, 100).meanSlowdown())
        .isCloseTo(69.41, within(0.03 * 69.41));
  }

  /** Every job that waits would take minutes; benchmarks/run estimates asks about more. */
  @ParameterizedTest
  @CsvSource({"KTH-SP2-1996-2, 100, 5", "SDSC-BLUE-2000-4.2-cln, 1152, 60"})
  void theLikelyStartErrsHalfAsMuchAsTimeLimitsAndItsRangeHolds(
      String log, int processors, int every) {
    EstimateScorer estimates = new EstimateScorer(every);

    Replay.run(
        read(log, processors),
        new Machine.Pool(processors),
        NamedPolicy.DEFAULT.policy(),
        Accounts.NONE,
        estimates,
        _ -> {});

    assertThat((long) estimates.count()).isEqualTo(estimates.asked());
    assertThat(estimates.medianLikelyErrorSeconds())
        .isLessThanOrEqualTo(estimates.medianPlannedErrorSeconds() / 2);
    assertThat(estimates.coverage()).isBetween(0.75, 0.85);
  }

  private static List<LoggedJob> read(String log, int processors) {
    Path file = TRACES.resolve(log + ".swf.gz");
    assumeTrue(Files.exists(file), "There is no " + file);
    return WorkloadLog.read(file).on(processors).jobs();
  }

  private static ReplayMetrics replay(List<LoggedJob> jobs, NamedPolicy policy, int processors) {
    return new ReplayMetrics(
        "", Replay.run(jobs, new Machine.Pool(processors), policy.policy(), _ -> {}), processors);
  }
}
