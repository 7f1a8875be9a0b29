package dev.allot.simulator.replay;

import dev.allot.simulator.workload.LoggedJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How far one admitted job has got. A requeued job begins again, and a suspended one goes on. */
final class JobProgress {
  private static final long NOT_RUNNING = -1;

  final LoggedJob job;
  Standing standing = Standing.NEITHER;

  /** 0 until it first starts. */
  int attempt;

  private List<ReplayedJob.Span> pieces = List.of();
  private long start;
  private long since = NOT_RUNNING;
  private long left;
  private int nodes;
  private double spread;

  JobProgress(LoggedJob job) {
    this.job = job;
  }

  void begin(int newAttempt, long second, int newNodes, double newSpread) {
    attempt = newAttempt;
    start = second;
    left = job.run();
    nodes = newNodes;
    spread = newSpread;
  }

  /** Returns the second at which it will end, unless it is interrupted. */
  long runFrom(long second) {
    since = second;
    return second + left;
  }

  /** Returns whether it was running. */
  boolean interrupt(long second) {
    if (since == NOT_RUNNING) {
      return false;
    }
    pieces = pieces.isEmpty() ? new ArrayList<>() : pieces;
    pieces.add(new ReplayedJob.Span(since, second));
    left -= second - since;
    since = NOT_RUNNING;
    return true;
  }

  /** Nothing if it has not run to its end. It is asked once no job runs any longer. */
  Optional<ReplayedJob> result() {
    if (since == NOT_RUNNING) {
      return Optional.empty();
    }
    List<ReplayedJob.Span> all =
        pieces.isEmpty()
            ? pieces
            : Stream.concat(pieces.stream(), Stream.of(new ReplayedJob.Span(since, since + left)))
                .toList();
    return Optional.of(new ReplayedJob(job, start, nodes, spread, standing, all));
  }
}
