/** The driver for nodes that run Allot's agent. */
@NullMarked
package dev.allot.nodes.drivers.agents;

import org.jspecify.annotations.NullMarked;
