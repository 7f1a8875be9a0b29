package dev.allot.simulator.report;

import dev.allot.simulator.replay.ReplayedJob;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Computes utilisation, waits and slowdowns for one policy's replay. Times are in seconds. */
public record ReplayMetrics(
    String policy, List<ReplayedJob> starts, int processors, List<Long> sortedWaits) {
  /** Jobs of up to so many processors, and more than the band before. */
  public record Band(int least, int most) {
    public String label() {
      return least == most ? Integer.toString(least) : least + "-" + most;
    }
  }

  private static final int BAND_FACTOR = 4;

  /** There must be at least one start. */
  public ReplayMetrics(String policy, List<ReplayedJob> starts, int processors) {
    this(policy, starts, processors, starts.stream().map(ReplayedJob::waited).sorted().toList());
  }

  public long firstSubmit() {
    return starts.getFirst().job().submit();
  }

  public long lastEnd() {
    return starts.stream().mapToLong(ReplayedJob::end).max().orElseThrow();
  }

  /**
   * The share of the machine that jobs asked for and used, from the first submission to the last
   * end.
   */
  public double utilisation() {
    double used =
        starts.stream()
            .mapToDouble(start -> (double) start.job().run() * start.job().processors())
            .sum();
    return used / processors / (lastEnd() - firstSubmit());
  }

  public double meanWait() {
    return starts.stream().mapToLong(ReplayedJob::waited).average().orElseThrow();
  }

  /** The wait that this share of the jobs did not exceed. */
  public long waitAt(double share) {
    return sortedWaits.get(Math.max(0, (int) Math.ceil(share * starts.size()) - 1));
  }

  public double meanSlowdown() {
    return starts.stream().mapToDouble(ReplayedJob::boundedSlowdown).average().orElseThrow();
  }

  public double worstSlowdown() {
    return starts.stream().mapToDouble(ReplayedJob::boundedSlowdown).max().orElseThrow();
  }

  /** The mean covers only jobs on several nodes, since the others cannot be spread. */
  public double meanSpread() {
    return starts.stream()
        .filter(start -> start.nodes() > 1)
        .mapToDouble(ReplayedJob::spread)
        .average()
        .orElse(0);
  }

  /** The bands of width that have jobs under any policy. */
  public static List<Band> bands(List<ReplayMetrics> results) {
    int processors = results.stream().mapToInt(ReplayMetrics::processors).max().orElseThrow();
    return LongStream.iterate(
            1, most -> most / BAND_FACTOR < processors, most -> most * BAND_FACTOR)
        .mapToObj(
            most -> new Band((int) (most / BAND_FACTOR) + 1, (int) Math.min(most, processors)))
        .filter(band -> results.stream().anyMatch(one -> one.waitsIn(band).getCount() > 0))
        .toList();
  }

  public LongSummaryStatistics waitsIn(Band band) {
    return startsIn(band).mapToLong(ReplayedJob::waited).summaryStatistics();
  }

  Stream<ReplayedJob> startsIn(Band band) {
    return starts.stream()
        .filter(
            start ->
                start.job().processors() >= band.least()
                    && start.job().processors() <= band.most());
  }

  double shareWaitingOver(double seconds) {
    return (double) sortedWaits.stream().filter(wait -> wait > seconds).count() / starts.size();
  }
}
