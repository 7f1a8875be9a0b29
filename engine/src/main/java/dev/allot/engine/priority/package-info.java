/** The order of the queue. */
@NullMarked
package dev.allot.engine.priority;

import org.jspecify.annotations.NullMarked;
