/** Nodes, and what is booked on them over time. */
@NullMarked
package dev.allot.engine.cluster;

import org.jspecify.annotations.NullMarked;
