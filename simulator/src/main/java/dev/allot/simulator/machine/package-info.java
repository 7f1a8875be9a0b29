/** The machine on which a log is replayed. */
@NullMarked
package dev.allot.simulator.machine;

import org.jspecify.annotations.NullMarked;
