/** The options and output of squeue. */
@NullMarked
package dev.allot.slurm.squeue;

import org.jspecify.annotations.NullMarked;
