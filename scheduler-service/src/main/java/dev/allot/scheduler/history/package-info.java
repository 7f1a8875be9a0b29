/** Reads of all jobs and their changes of state, through JPA. */
@NullMarked
package dev.allot.scheduler.history;

import org.jspecify.annotations.NullMarked;
