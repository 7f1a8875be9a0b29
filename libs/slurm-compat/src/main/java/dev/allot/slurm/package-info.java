/** Slurm's dialect as pure functions: no I/O and no clock. */
@NullMarked
package dev.allot.slurm;

import org.jspecify.annotations.NullMarked;
