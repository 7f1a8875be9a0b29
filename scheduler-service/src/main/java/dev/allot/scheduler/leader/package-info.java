/** Runs the commit loop while this replica holds the lease. */
@NullMarked
package dev.allot.scheduler.leader;

import org.jspecify.annotations.NullMarked;
