/** Sends charges to the accounting service. */
@NullMarked
package dev.allot.scheduler.links.accounting;

import org.jspecify.annotations.NullMarked;
