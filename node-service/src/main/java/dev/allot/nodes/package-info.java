/** The node service. */
@NullMarked
package dev.allot.nodes;

import org.jspecify.annotations.NullMarked;
