/** Other resource managers, as the scheduler meets them. */
@NullMarked
package dev.allot.scheduler.managers;

import org.jspecify.annotations.NullMarked;
