/** Compares placement policies, in a model of how jobs on one node slow each other. */
@NullMarked
package dev.allot.simulator.contention;

import org.jspecify.annotations.NullMarked;
