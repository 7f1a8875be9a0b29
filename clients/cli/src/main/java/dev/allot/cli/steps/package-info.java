/** srun's and salloc's side of a job's step ports. */
@NullMarked
package dev.allot.cli.steps;

import org.jspecify.annotations.NullMarked;
