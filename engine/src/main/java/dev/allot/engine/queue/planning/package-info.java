/** Finds where a job fits now, or when it first will. */
@NullMarked
package dev.allot.engine.queue.planning;

import org.jspecify.annotations.NullMarked;
