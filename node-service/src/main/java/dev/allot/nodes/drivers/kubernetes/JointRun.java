package dev.allot.nodes.drivers.kubernetes;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunStart;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run that starts and ends as a whole. Its first node speaks for it, and the others only hold it.
 */
abstract class JointRun implements RunStyle {
  final PodRun run;
  private @Nullable RunEnd verdict;
  private @Nullable RunEnd end;

  JointRun(PodRun run) {
    this.run = run;
    verdict = run.notedVerdict("").orElse(null);
  }

  /** Starts what is still to be started, and says why the run must end, if it must. */
  abstract Optional<RunEnd> advance(Run order, Instant now);

  /** Ends what is left of it, and gives the time of its end once that has come. */
  abstract Optional<Timestamp> finish(Run order, Instant now);

  abstract Optional<Instant> start(Run order);

  /** Whether it waits for something that brings no news. */
  abstract boolean isStarting(Run order);

  /** Whether anything of it may still run on the node. */
  abstract boolean lingersOn(String node);

  @Override
  public Optional<Instant> step(Run order, Instant now) {
    if (order.getHolds() && !order.getStop()) {
      return Optional.empty();
    }
    if (verdict == null) {
      advance(order, now).or(() -> ordered(order, now)).ifPresent(why -> decide(why, order));
    }
    RunEnd why = verdict;
    if (why == null) {
      return isStarting(order) ? Optional.of(now.plus(POLL)) : limit(order);
    }
    finish(order, now)
        .filter(_ -> end == null)
        .ifPresent(time -> end = why.toBuilder().setTime(time).build());
    return end == null ? Optional.of(now.plus(POLL)) : Optional.empty();
  }

  @Override
  public RunReport report(String node) {
    RunReport.Builder report = RunReport.newBuilder().setId(run.id);
    Run order = run.orders.get(node);
    if (order != null && order.getHolds()) {
      report.setStart(RunStart.getDefaultInstance());
      if (order.getStop() && verdict != null && !lingersOn(node)) {
        report.getEndBuilder().setCause(EndCause.END_CAUSE_STOPPED);
      }
    } else if (order != null) {
      String log = PodLogs.PATH + JobNamespace.name(run.id);
      start(order)
          .ifPresent(
              at ->
                  report
                      .getStartBuilder()
                      .setTime(Timestamps.fromMillis(at.toEpochMilli()))
                      .setWorkDir(order.getLaunch().getJob().getWorkDir())
                      .setStdoutPath(log)
                      .setStderrPath(log));
      Optional.ofNullable(end).ifPresent(report::setEnd);
    }
    return report.build();
  }

  private Optional<RunEnd> ordered(Run order, Instant now) {
    if (order.getStop()) {
      return Optional.of(RunEnd.newBuilder().setCause(EndCause.END_CAUSE_STOPPED).build());
    }
    if (order.getSuspended()) {
      return Optional.of(PodFacts.UNSUSPENDABLE);
    }
    return limit(order)
        .filter(limit -> !now.isBefore(limit))
        .map(_ -> RunEnd.newBuilder().setCause(EndCause.END_CAUSE_TIME_LIMIT).build());
  }

  private Optional<Instant> limit(Run order) {
    return start(order)
        .filter(_ -> order.hasTimeLimit())
        .map(at -> at.plusMillis(Durations.toMillis(order.getTimeLimit())));
  }

  private void decide(RunEnd why, Run order) {
    if (run.notes.containsKey(JobNamespace.WORKLOAD)
        || order.getSharesList().stream().anyMatch(share -> lingersOn(share.getNode()))) {
      run.noteVerdict("", why);
    }
    verdict = why;
  }
}
