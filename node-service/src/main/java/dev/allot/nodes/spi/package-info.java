/** The interface between the node service's core and its drivers. */
@NullMarked
package dev.allot.nodes.spi;

import org.jspecify.annotations.NullMarked;
