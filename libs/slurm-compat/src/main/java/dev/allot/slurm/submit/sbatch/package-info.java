/** Turns a script, its directives and sbatch's command line into a submission. */
@NullMarked
package dev.allot.slurm.submit.sbatch;

import org.jspecify.annotations.NullMarked;
