package dev.allot.nodes.spi;

import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.platform.rpc.ResponseStream;

/** Serves the output of jobs whose driver keeps it, rather than a file on a node. */
public interface DriverOutput {
  /** Whether the run was this driver's. */
  boolean has(OutputQuery query);

  /** Returns at the end of the output. */
  void read(OutputQuery query, ResponseStream<ReadOutputResponse> reader)
      throws InterruptedException;
}
