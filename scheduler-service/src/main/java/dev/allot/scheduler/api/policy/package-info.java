/** The site's policy: partitions, QOS, reservations and the settings of the queue. */
@NullMarked
package dev.allot.scheduler.api.policy;

import org.jspecify.annotations.NullMarked;
