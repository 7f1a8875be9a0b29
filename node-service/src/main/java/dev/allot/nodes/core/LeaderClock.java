package dev.allot.nodes.core;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.time.Instant;
import java.time.InstantSource;

/**
 * Gives the time of day, and the time for which this leader has been able to hear its nodes.
 * Timeouts use the second, so that the service's own outage never counts against a node.
 */
final class LeaderClock {
  private final InstantSource wall;
  private final Instant began;
  private long servedMillis;

  LeaderClock(InstantSource wall) {
    this.wall = wall;
    this.began = wall.instant();
  }

  void advance(long millis) {
    servedMillis += millis;
  }

  long served() {
    return servedMillis;
  }

  Instant now() {
    return wall.instant();
  }

  Instant began() {
    return began;
  }

  static Timestamp timestamp(Instant time) {
    return Timestamps.fromMillis(time.toEpochMilli());
  }
}
