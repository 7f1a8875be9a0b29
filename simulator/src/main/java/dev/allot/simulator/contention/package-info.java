/**
 * A model of how jobs on one node slow each other, and a comparison of the policies of placement in
 * it.
 */
@NullMarked
package dev.allot.simulator.contention;

import org.jspecify.annotations.NullMarked;
