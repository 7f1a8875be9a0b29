/** Answers to gRPC calls, single and streamed. */
@NullMarked
package dev.allot.platform.calls;

import org.jspecify.annotations.NullMarked;
