package dev.allot.nodes.spi;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.auth.Caller;
import java.util.Optional;

/** A driver whose runs bring their own agents, which attach with a token of that run's. */
public interface RunAgents {
  /** Checks those tokens. Declare it as a bean. */
  interface Tokens {
    /** The caller has the name of the node, and a credential of the kind of a job's. */
    Optional<Caller> identify(String token);
  }

  /** Takes a new stream, under the core's lock. */
  StreamReceiver<AttachRequest> open(Caller agent, StreamSender<AttachResponse> link);
}
