/** Runs the engine through a workload. */
@NullMarked
package dev.allot.simulator.replay;

import org.jspecify.annotations.NullMarked;
