package dev.allot.simulator.report;

import dev.allot.simulator.replay.ReplayedJob;
import dev.allot.simulator.replay.Standing;
import java.util.List;
import java.util.OptionalDouble;

/** The waits of some jobs, as the cells of a table. A mean over no jobs is a dash. */
public record Waits(List<ReplayedJob> starts) {
  public Waits when(Standing standing) {
    return new Waits(starts.stream().filter(start -> start.standing() == standing).toList());
  }

  public String jobs() {
    return SummaryTable.format("%,d", starts.size());
  }

  public String mean() {
    return clock(starts.stream().mapToDouble(ReplayedJob::waited).average());
  }

  public String worst() {
    return clock(starts.stream().mapToDouble(ReplayedJob::waited).max());
  }

  public String meanSlowdown() {
    OptionalDouble mean = starts.stream().mapToDouble(ReplayedJob::boundedSlowdown).average();
    return mean.isPresent() ? SummaryTable.format("%.2f", mean.getAsDouble()) : "-";
  }

  private static String clock(OptionalDouble seconds) {
    return seconds.isPresent() ? SummaryTable.clock(seconds.getAsDouble()) : "-";
  }
}
