/** The driver for nodes that run Allot's agent. */
@NullMarked
package dev.allot.nodes.agents;

import org.jspecify.annotations.NullMarked;
