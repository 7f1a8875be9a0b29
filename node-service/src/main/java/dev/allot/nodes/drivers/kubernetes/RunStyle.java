package dev.allot.nodes.drivers.kubernetes;

import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** One way to carry out a run on Kubernetes. Only the run's own thread calls it. */
interface RunStyle {
  /** How soon a run is looked at again while it waits for something that brings no news. */
  Duration POLL = Duration.ofSeconds(1);

  /** Makes the calls that follow from all that is known, and says when to do so again. */
  Optional<Instant> step(Run order, Instant now);

  /** What a node is to report. */
  RunReport report(String node);

  /** Ends what it has besides the run's own pods and secret, and says whether all that is gone. */
  default boolean clear(Instant now) {
    return true;
  }

  /** Lets go of its watches and streams. */
  default void close() {}
}
