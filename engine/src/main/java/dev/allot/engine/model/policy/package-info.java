/** What a site decides: partitions, QOS, reservations, rules and the order of the queue. */
@NullMarked
package dev.allot.engine.model.policy;

import org.jspecify.annotations.NullMarked;
