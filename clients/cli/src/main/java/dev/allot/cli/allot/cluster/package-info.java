/** The commands about nodes, partitions and the scheduling policy. */
@NullMarked
package dev.allot.cli.allot.cluster;

import org.jspecify.annotations.NullMarked;
