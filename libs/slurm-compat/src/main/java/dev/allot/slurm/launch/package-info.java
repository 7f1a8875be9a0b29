/** The variables, limits and output files with which a batch script starts. */
@NullMarked
package dev.allot.slurm.launch;

import org.jspecify.annotations.NullMarked;
