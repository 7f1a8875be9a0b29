package dev.allot.nodes.spi;

import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.platform.rpc.ResponseStream;

/** Output that is no file on a node, and that a driver serves itself. */
public interface DriverOutput {
  /** Whether this is a path that the driver reported. */
  boolean has(String path);

  /** Returns at the end of the output. */
  void read(OutputQuery query, ResponseStream<ReadOutputResponse> reader)
      throws InterruptedException;
}
