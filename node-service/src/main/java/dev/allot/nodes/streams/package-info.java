/** Long-lived streams, as the cores see them and as gRPC carries them. */
@NullMarked
package dev.allot.nodes.streams;

import org.jspecify.annotations.NullMarked;
