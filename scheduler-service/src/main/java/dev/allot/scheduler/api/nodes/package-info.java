/** The public methods that the node service answers. */
@NullMarked
package dev.allot.scheduler.api.nodes;

import org.jspecify.annotations.NullMarked;
