package dev.allot.nodes.drivers.managers;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.ManagedJob;
import dev.allot.api.internal.v1.ManagedRun;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One job in a manager, with what is stored about it and what is only known in memory. */
final class TrackedJob {
  /** Begins the key of a job that was found in its manager. */
  static final String ADOPTED = "adopted-";

  /**
   * The key of a job of Allot's own is its name in the manager, by which it is found if its id
   * never came back.
   */
  static final Pattern OWN_NAME = Pattern.compile("allot-\\d+-\\d+-[0-9a-f]{8}");

  final ManagedJob.Builder stored;

  /** The run as it should be; null until this term has been told. */
  @Nullable Run wanted;

  boolean dropped;

  /** No query that began before this shows what the last action did. */
  Instant acted = Instant.EPOCH;

  Instant nextTry = Instant.EPOCH;

  /** When its submission or start first failed or went unheeded, and why it last did. */
  @Nullable Instant stuckSince;

  String problem = "";
  @Nullable Instant missingSince;
  boolean toldToStop;

  /** Whether another job started between its last two tries. */
  boolean triedAfterOthers;

  TrackedJob(ManagedJob job) {
    stored = job.toBuilder();
  }

  String key() {
    return stored.getKey();
  }

  boolean isForeign() {
    return stored.hasAdoption();
  }

  ManagedRun.Builder run() {
    return stored.getRunBuilder();
  }

  RunId runId() {
    return stored.getRun().getReport().getId();
  }

  boolean hasStarted() {
    return stored.getRun().getReport().hasStart();
  }

  boolean isLive() {
    return stored.hasRun() && !stored.getRun().getReport().hasEnd();
  }

  long runMillis(Instant now) {
    return now.toEpochMilli()
        - Timestamps.toMillis(stored.getRun().getReport().getStart().getTime());
  }

  /** For how long good queries have not listed it. */
  Duration missing(Workload workload) {
    if (workload.byId().containsKey(stored.getId()) || !workload.asked().isAfter(acted)) {
      missingSince = null;
      return Duration.ZERO;
    }
    missingSince = missingSince == null ? workload.asked() : missingSince;
    return Duration.between(missingSince, workload.asked());
  }
}
