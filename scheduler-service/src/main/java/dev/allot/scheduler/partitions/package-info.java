/** The partition API. */
@NullMarked
package dev.allot.scheduler.partitions;

import org.jspecify.annotations.NullMarked;
