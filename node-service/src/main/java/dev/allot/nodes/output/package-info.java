/** Relays jobs' output from nodes to the scheduler. */
@NullMarked
package dev.allot.nodes.output;

import org.jspecify.annotations.NullMarked;
