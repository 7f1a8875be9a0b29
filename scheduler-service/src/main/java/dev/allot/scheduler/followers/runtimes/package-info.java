/** Learns how long jobs run, and how good the estimates of their starts were. */
@NullMarked
package dev.allot.scheduler.followers.runtimes;

import org.jspecify.annotations.NullMarked;
