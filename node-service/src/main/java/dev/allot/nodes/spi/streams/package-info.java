/** Long-lived streams, as the cores see them and as gRPC carries them. */
@NullMarked
package dev.allot.nodes.spi.streams;

import org.jspecify.annotations.NullMarked;
