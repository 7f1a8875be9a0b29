/** The replica that leads, and its terms. */
@NullMarked
package dev.allot.nodes.leader;

import org.jspecify.annotations.NullMarked;
