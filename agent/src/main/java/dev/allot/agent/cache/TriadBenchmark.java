package dev.allot.agent.cache;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;

/** Measures memory bandwidth with STREAM's triad, on one thread for each CPU. */
final class TriadBenchmark {
  /**
   * Two arrays are read and one is written, which reads it too: all are traffic, as resctrl counts
   * it.
   */
  private static final int TRANSFERS = 4;

  private TriadBenchmark() {}

  /** The best of its rounds, as interference only ever lowers one. */
  static long megabytesPerSecond(int threads, long bytes, Duration time)
      throws InterruptedException, ExecutionException {
    int length = (int) Math.min(1 << 28, bytes / threads / 3 / Double.BYTES);
    long end = System.nanoTime() + time.toNanos();
    List<Long> marks = new ArrayList<>();
    Phaser rounds =
        new Phaser(threads) {
          @Override
          protected boolean onAdvance(int phase, int parties) {
            marks.add(System.nanoTime());
            return phase > 1 && marks.getLast() - end > 0;
          }
        };
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      for (Future<Double> thread :
          pool.invokeAll(
              Collections.<Callable<Double>>nCopies(threads, () -> stream(length, rounds)))) {
        thread.get();
      }
    }
    long best =
        IntStream.range(1, marks.size())
            .mapToLong(round -> marks.get(round) - marks.get(round - 1))
            .min()
            .orElseThrow();
    return 1000L * TRANSFERS * Double.BYTES * length * threads / best;
  }

  /** Each thread touches its own arrays first, so that they lie in the memory near it. */
  private static double stream(int length, Phaser rounds) {
    try {
      double[] sum = new double[length];
      double[] first = new double[length];
      double[] second = new double[length];
      Arrays.fill(first, 1);
      Arrays.fill(second, 2);
      for (rounds.arriveAndAwaitAdvance(); !rounds.isTerminated(); rounds.arriveAndAwaitAdvance()) {
        pass(sum, first, second);
      }
      return sum[0];
    } finally {
      rounds.forceTermination();
    }
  }

  private static void pass(double[] sum, double[] first, double[] second) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] = first[i] + 3 * second[i];
    }
  }
}
