/** Reads workload logs. */
@NullMarked
package dev.allot.simulator.workload;

import org.jspecify.annotations.NullMarked;
