/** The network between the nodes, and the choice of nodes that are close in it. */
@NullMarked
package dev.allot.engine.cluster.topology;

import org.jspecify.annotations.NullMarked;
