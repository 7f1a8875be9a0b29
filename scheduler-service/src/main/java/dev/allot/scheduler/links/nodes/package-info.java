/** The stream to the node service, which carries orders to the nodes and reports back. */
@NullMarked
package dev.allot.scheduler.links.nodes;

import org.jspecify.annotations.NullMarked;
