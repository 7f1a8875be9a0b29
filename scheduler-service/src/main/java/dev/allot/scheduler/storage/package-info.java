/** The scheduler's tables in PostgreSQL. */
@NullMarked
package dev.allot.scheduler.storage;

import org.jspecify.annotations.NullMarked;
