/** The order of waiting jobs, and the pass that starts them. */
@NullMarked
package dev.allot.engine.queue;

import org.jspecify.annotations.NullMarked;
