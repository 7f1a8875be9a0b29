/** Answers to gRPC calls, single and streamed. */
@NullMarked
package dev.allot.platform.rpc;

import org.jspecify.annotations.NullMarked;
