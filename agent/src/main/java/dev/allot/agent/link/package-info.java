/** The agent's gRPC calls to the node service. */
@NullMarked
package dev.allot.agent.link;

import org.jspecify.annotations.NullMarked;
