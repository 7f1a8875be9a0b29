/** The public methods about partitions, QOS, reservations and the scheduling policy. */
@NullMarked
package dev.allot.scheduler.api.policy;

import org.jspecify.annotations.NullMarked;
