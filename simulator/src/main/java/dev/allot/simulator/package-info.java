/** The command that replays workload logs. */
@NullMarked
package dev.allot.simulator;

import org.jspecify.annotations.NullMarked;
