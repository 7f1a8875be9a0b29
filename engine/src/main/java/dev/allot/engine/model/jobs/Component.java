package dev.allot.engine.model.jobs;

import java.util.List;
import java.util.stream.LongStream;

/**
 * A job's place in a heterogeneous job, whose components have consecutive ids. Only the first, its
 * leader, is ever queued, and the others start with it.
 */
public record Component(long leaderId, int offset, int count) {
  /** That of an ordinary job. */
  public static final Component NONE = new Component(0, 0, 0);

  public boolean exists() {
    return count > 0;
  }

  public boolean follows() {
    return offset > 0;
  }

  /** The ids of all the components. */
  public List<Long> ids() {
    return LongStream.range(leaderId, leaderId + count).boxed().toList();
  }
}
