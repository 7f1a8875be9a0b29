/** Keeps the crontabs, and queues their jobs again after each run. */
@NullMarked
package dev.allot.scheduler.followers.crontabs;

import org.jspecify.annotations.NullMarked;
