/** Reads of all jobs and their changes of state, through JPA. */
@NullMarked
package dev.allot.scheduler.store.history;

import org.jspecify.annotations.NullMarked;
