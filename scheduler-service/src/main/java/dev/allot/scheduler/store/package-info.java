/** The scheduler's tables in PostgreSQL. */
@NullMarked
package dev.allot.scheduler.store;

import org.jspecify.annotations.NullMarked;
