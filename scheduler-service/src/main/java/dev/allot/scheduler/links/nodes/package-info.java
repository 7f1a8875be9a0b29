/** The scheduler's side of the node service: orders down, events up, and forwarded calls. */
@NullMarked
package dev.allot.scheduler.links.nodes;

import org.jspecify.annotations.NullMarked;
