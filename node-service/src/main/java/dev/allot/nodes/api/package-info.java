/** The node service's gRPC methods. */
@NullMarked
package dev.allot.nodes.api;

import org.jspecify.annotations.NullMarked;
