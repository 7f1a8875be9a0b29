package dev.allot.nodes.core;

import dev.allot.api.internal.v1.NodeStatus;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.NodeSystem;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Driver;
import dev.allot.nodes.spi.ExternalUse;
import dev.allot.nodes.spi.Observation;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that the leader knows of one node. */
final class NodeEntry {
  static final long NOT_WAITING = -1;

  final String name;
  StoredNode stored;

  /** False for a name that only runs mention. It is silent like any other node, but never shown. */
  boolean listed;

  /** Null while the node is silent. */
  @Nullable Driver driver;

  @Nullable Instant lastSeen;

  /** What its agent last said of the machine. */
  @Nullable NodeSystem system;

  ExternalUse outside = ExternalUse.NOTHING;
  Observation observation = Observation.NONE;

  /** Whether its driver has said that it no longer exists. */
  boolean gone;

  /** Whether an agent has said that the spool with its runs is gone. */
  boolean spoolLost;

  /** The runs that should hold a share of it. */
  final Map<RunId, TrackedRun> runs = new LinkedHashMap<>();

  /** The runs that it has, or has been sent. Empty while it is silent. */
  final Map<RunId, RunReport> present = new LinkedHashMap<>();

  /** Those present that it has been told to drop. */
  final Set<RunId> dropped = new HashSet<>();

  /** When it fell silent, in time served. */
  long silentSince;

  /** From when its timeout is counted, in time served. */
  long countedSince;

  /** Whether it is one of many that fell silent together. */
  boolean amongMany;

  /** The failed launches that count against it since a job last started there. */
  final Set<String> failedLaunches = new HashSet<>();

  /** When it is to be told to reboot, in time served. */
  long rebootAt = NOT_WAITING;

  /** What the scheduler's stream was last told. */
  @Nullable NodeStatus announced;

  NodeEntry(StoredNode stored, boolean listed) {
    this.name = stored.machine().name();
    this.stored = stored;
    this.listed = listed;
  }

  Backend backend() {
    return stored.machine().backend();
  }

  /** Why others let no work start on it, or empty. */
  String closed() {
    return outside.closed().isEmpty() ? observation.closed() : outside.closed();
  }

  /** Whether it may still have processes of a run that was dropped or given up. */
  boolean isCleaning() {
    for (RunReport report : present.values()) {
      TrackedRun run = runs.get(report.getId());
      if (!report.hasEnd() && (run == null || run.isOverOn(this))) {
        return true;
      }
    }
    return false;
  }

  /** The run, if it should exist and its script belongs on this node. */
  @Nullable TrackedRun scriptOf(RunId id) {
    TrackedRun run = runs.get(id);
    return run != null && run.head.equals(this) ? run : null;
  }
}
