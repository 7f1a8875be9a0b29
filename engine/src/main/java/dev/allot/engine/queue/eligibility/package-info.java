/** Where a job may run, and the limits that hold it back. */
@NullMarked
package dev.allot.engine.queue.eligibility;

import org.jspecify.annotations.NullMarked;
