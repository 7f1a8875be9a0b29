/** The options and output of squeue. */
@NullMarked
package dev.allot.slurm.commands.squeue;

import org.jspecify.annotations.NullMarked;
