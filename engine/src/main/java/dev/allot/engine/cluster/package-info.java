/** Nodes, partitions, and what is in use. */
@NullMarked
package dev.allot.engine.cluster;

import org.jspecify.annotations.NullMarked;
