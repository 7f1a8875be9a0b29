package dev.allot.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.engine.model.policy.Backfill;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.replay.EstimateScorer;
import dev.allot.simulator.replay.NamedPolicy;
import dev.allot.simulator.replay.Replay;
import dev.allot.simulator.replay.ReplayedJob;
import dev.allot.simulator.shares.LogAccounts;
import dev.allot.simulator.workload.LoggedJob;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A synthetic year in which every account always has jobs waiting, under the shipped defaults. */
class SharesTest {
  private static final int PROCESSORS = 512;
  private static final long DAY = 86_400;

  /** Processors from and to, hours from and to, and the limit as a multiple of the run time. */
  private static final Map<String, int[]> SHAPES =
      Map.of(
          "wide",
          new int[] {64, 128, 12, 24, 1},
          "medium",
          new int[] {16, 48, 4, 12, 3},
          "long",
          new int[] {2, 4, 72, 144, 1},
          "small",
          new int[] {4, 8, 2, 6, 2},
          "day",
          new int[] {256, 256, 24, 24, 1},
          "brief",
          new int[] {16, 32, 1, 1, 1});

  @TempDir Path folder;

  /** The last account has no award, and so is Rapid Access. */
  @Tag("replays")
  @ParameterizedTest
  @CsvSource({
    "wide medium long small",
    "small long medium wide",
    "medium - wide small",
    "brief day day day"
  })
  void deliveredSharesAreWithinTwoPointsOfTheTargets(String shapes) throws IOException {
    double[] targets = {0.5, 0.3, 0.15, 0.05};
    List<String> names = List.of(shapes.split(" "));
    double asking =
        IntStream.range(0, 4)
            .filter(i -> SHAPES.containsKey(names.get(i)))
            .mapToDouble(i -> targets[i])
            .sum();
    List<LoggedJob> jobs = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      if (SHAPES.containsKey(names.get(i))) {
        addWork(jobs, i, SHAPES.get(names.get(i)), targets[i] / asking + 0.05);
      }
    }
    jobs.sort(Comparator.comparingLong(LoggedJob::submit));
    Path sheet =
        Files.writeString(
            folder.resolve("awards.csv"), "account,core-years\ng0,256\ng1,153.6\n2,76.8\n");
    // An awarded account that never asks for anything is still part of the tree.
    List<LoggedJob> known =
        Stream.concat(jobs.stream(), Stream.of(new LoggedJob(0, 0, 1, 1, 1, 2, 1))).toList();
    LogAccounts accounts = LogAccounts.of(known, sheet, PROCESSORS, Assertions::fail);

    List<ReplayedJob> starts =
        Replay.run(
            jobs,
            new Machine.Pool(PROCESSORS),
            NamedPolicy.DEFAULT.policy(),
            accounts.accounts(),
            new EstimateScorer(0),
            _ -> {});

    double[] used = new double[4];
    starts.forEach(
        start ->
            used[(int) start.job().group()] +=
                (double) start.job().processors()
                    * Math.max(0, Math.min(start.end(), 365 * DAY) - start.start()));
    double all = Arrays.stream(used).sum();
    for (int i = 0; i < 4; i++) {
      assertThat(used[i] / all)
          .as(names.get(i))
          .isCloseTo(SHAPES.containsKey(names.get(i)) ? targets[i] / asking : 0, within(0.02));
    }
    assertThat(all / PROCESSORS / (365 * DAY)).isGreaterThan(0.93);
    assertThat(
            starts.stream()
                .filter(start -> start.start() < 365 * DAY)
                .mapToLong(ReplayedJob::waited)
                .max()
                .orElseThrow())
        .isGreaterThan(Backfill.DEFAULT.maxPatienceSeconds());
  }

  @Test
  void theReportSetsWhatWasDeliveredWhileWaitingAgainstTheTarget() throws IOException {
    StringBuilder log = new StringBuilder("; MaxProcs: 4\n");
    for (int i = 0; i < 400; i++) {
      log.append(
          "%d 0 0 3600 1 -1 -1 1 3600 -1 1 %d %d -1 -1 -1 -1 -1\n".formatted(i + 1, i % 2, i % 2));
    }
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();

    int status =
        ReplayCommand.run(
            new PrintWriter(out),
            new PrintWriter(err),
            Files.writeString(folder.resolve("log.swf"), log).toString(),
            "--estimates",
            "50",
            "--awards",
            Files.writeString(
                    folder.resolve("a.csv"), "\uFEFFAccount;Core-years\r\nG1;3\r\ng9;1\r\n")
                .toString());

    assertThat(status).isZero();
    assertThat(out.toString())
        .containsPattern("g1 +75.0% +7[45]\\.\\d% +50.0%")
        .containsPattern("g0 +no award")
        .containsPattern("from time limits +0:00:00");
    assertThat(err.toString()).contains("an award of g9 is left out: the log has no such account");
  }

  /**
   * Three weeks' work is there at the start, and more comes faster than the account may have it.
   */
  private static void addWork(List<LoggedJob> jobs, int group, int[] shape, double part) {
    Random random = new Random(group);
    for (double second = -21.0 * DAY; second < 365 * DAY; ) {
      int processors = shape[0] + (shape[1] - shape[0]) * random.nextInt(3) / 2;
      long limit = 3600L * shape[2 + random.nextInt(2)];
      long run = random.nextLong(limit * 3 / 4, limit);
      jobs.add(
          new LoggedJob(
              jobs.size() + 1L,
              (long) Math.max(0, second),
              run,
              processors,
              limit * shape[4],
              2L * group + random.nextInt(2),
              group));
      second += (double) processors * run / (part * PROCESSORS);
    }
  }
}
