/** The node service's gRPC methods. */
@NullMarked
package dev.allot.nodes.endpoints;

import org.jspecify.annotations.NullMarked;
