package dev.allot.agent;

import dev.allot.agent.link.ServiceTrust;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.RunReport;
import io.grpc.ChannelCredentials;

/** What differs for an agent that does not have a node to itself. */
interface Surroundings {
  Surroundings OWN_NODE = new Surroundings() {};

  /** For each new connection of an agent that shows a token, and so has no certificate. */
  default ChannelCredentials trust() {
    return ServiceTrust.of(null);
  }

  /** Gives an order as it applies here. */
  default AttachResponse adapt(AttachResponse order) {
    return order;
  }

  /** Hears of a run's start and end before the node service does. */
  default void witness(RunReport report) {}
}
