/** The options and output of sacct. */
@NullMarked
package dev.allot.slurm.sacct;

import org.jspecify.annotations.NullMarked;
