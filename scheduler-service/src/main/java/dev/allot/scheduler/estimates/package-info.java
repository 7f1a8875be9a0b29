/** Learns how long jobs run, and how good the estimates of their starts were. */
@NullMarked
package dev.allot.scheduler.estimates;

import org.jspecify.annotations.NullMarked;
